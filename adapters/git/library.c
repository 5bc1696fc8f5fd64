#include "adapters/git/library.h"

#include "bot/util/error.h"
#include "bot/util/text.h"

/* libgit2's defaults let one large repository take gigabytes. */
#define PACK_WINDOW_BYTES ((size_t)16 << 20)
#define MAPPED_BYTES ((size_t)96 << 20)
#define CACHED_BYTES ((ssize_t)32 << 20)
#define OPEN_PACKS ((size_t)128)

/* libgit2 gives Mbed TLS's error as a number. This one is a fatal alert from the server. */
#define TLS_REFUSAL "SSL error: 0xffff8880"

void
libgit_start (void)
{
  static gsize started;
  if (!g_once_init_enter (&started))
    return;

  git_libgit2_init ();
  git_libgit2_opts (GIT_OPT_SET_MWINDOW_SIZE, PACK_WINDOW_BYTES);
  git_libgit2_opts (GIT_OPT_SET_MWINDOW_MAPPED_LIMIT, MAPPED_BYTES);
  git_libgit2_opts (GIT_OPT_SET_MWINDOW_FILE_LIMIT, OPEN_PACKS);
  git_libgit2_opts (GIT_OPT_SET_CACHE_MAX_SIZE, CACHED_BYTES);
  /* A site's mirrors often belong to another account, and libgit2 runs nothing that a repository names. */
  git_libgit2_opts (GIT_OPT_SET_OWNER_VALIDATION, 0);
  /* A gitconfig's insteadOf would send a token to a host that regbot's configuration does not name. */
  for (int level = GIT_CONFIG_LEVEL_SYSTEM; level <= GIT_CONFIG_LEVEL_GLOBAL; level++)
    git_libgit2_opts (GIT_OPT_SET_SEARCH_PATH, level, "");
  g_once_init_leave (&started, 1);
}

gboolean
libgit_ok (int status, GError **error)
{
  if (status >= 0)
    return TRUE;

  const git_error *last = git_error_last ();
  g_autofree char *message = text_one_line (last != NULL ? last->message : "git gave no reason");
  if (strstr (message, TLS_REFUSAL) != NULL)
    return fail (error, "the server refused the TLS handshake, as one does that takes only TLS 1.3, which "
                        "this libgit2 lacks; allow TLS 1.2 there, or keep clones up to date with git and "
                        "name their folder as `mirror`");
  return fail (error, "%s", message);
}
