#include "adapters/git/mirror.h"

#include "bot/model/payload.h"
#include "bot/util/error.h"

#include <fts.h>
#include <glib/gstdio.h>
#include <utime.h>

#define OWN_FOLDER "mirrors"
#define CLAIM_FILE "regbot-mirror"
#define MAX_PACKS 500

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FTS, fts_close)

/* The part of @url after the scheme and host, or NULL. */
static const char *
url_path (const char *url)
{
  const char *scheme_end = strstr (url, "://");
  return scheme_end != NULL ? strchr (scheme_end + strlen ("://"), '/') : NULL;
}

/* What follows @prefix in @url, from a slash on; NULL if @url lies elsewhere. The caller frees it. */
static char *
rest_after (const char *prefix, const char *url)
{
  gboolean bare_name = strstr (url, "://") == NULL && !g_path_is_absolute (url);
  g_autofree char *whole = bare_name ? g_strconcat ("/", url, NULL) : g_strdup (url);
  if (bare_name)
    prefix = url_path (prefix) != NULL ? url_path (prefix) : "";

  gsize length = strlen (prefix);
  if (g_ascii_strncasecmp (whole, prefix, length) != 0 || (whole[length] != '/' && whole[length] != '\0'))
    return NULL;
  return g_strdup (whole + length);
}

/* A payload names its repositories, so a name must not climb out of the mirror folder or the prefix. */
static gboolean
rest_is_plain (const char *rest)
{
  return rest[strspn (rest, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-~+")] == '\0'
         && strstr (rest, "/..") == NULL && strstr (rest, "//") == NULL;
}

static gboolean
holds_repository (const char *path)
{
  g_autofree char *bare = g_build_filename (path, "objects", NULL);
  g_autofree char *checkout = g_build_filename (path, ".git", NULL);
  return g_file_test (bare, G_FILE_TEST_IS_DIR) || g_file_test (checkout, G_FILE_TEST_EXISTS);
}

/* An existing clone under either name, with or without .git; else where a new one goes. */
static char *
choose_path (const char *root, const char *rest, const char *name)
{
  const char *const places[] = { rest, name };
  for (gsize i = 0; i < 2 * G_N_ELEMENTS (places); i++)
    {
      g_autofree char *place = g_strconcat (places[i / 2], i % 2 == 0 ? ".git" : "", NULL);
      g_autofree char *path = g_build_filename (root, place, NULL);
      if (rest_is_plain (place) && holds_repository (path))
        return g_steal_pointer (&path);
    }
  return g_strconcat (root, *rest != '\0' ? rest : "/repository", ".git", NULL);
}

static char *
own_root (const Config *config, const GitConfig *entry)
{
  const char *scheme_end = strstr (entry->prefix, "://");
  g_autofree char *name = g_strdup (scheme_end != NULL ? scheme_end + strlen ("://") : entry->prefix);
  g_strcanon (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-", '_');
  return g_build_filename (config->state_dir, OWN_FOLDER, name, NULL);
}

Mirror *
mirror_locate (const Config *config, const char *url, GError **error)
{
  const GitConfig *entry = NULL;
  g_autofree char *rest = NULL;
  for (guint i = 0; i < config->git->len; i++)
    {
      const GitConfig *candidate = config->git->pdata[i];
      g_autofree char *prefix = repository_url_normalize (candidate->prefix);
      g_autofree char *after = rest_after (prefix, url);
      if (after == NULL || (rest != NULL && strlen (after) >= strlen (rest)))
        continue;
      entry = candidate;
      g_free (rest);
      rest = g_steal_pointer (&after);
    }
  if (entry == NULL)
    return fail_null (error, "no entry under `git` in the configuration covers it");
  if (!rest_is_plain (rest))
    return fail_null (error, "its URL is not a plain path under %s", entry->prefix);

  g_autofree char *name = g_strconcat ("/", repository_name (url), NULL);
  Mirror *mirror = g_new0 (Mirror, 1);
  mirror->entry = entry;
  mirror->root = entry->mirror != NULL ? g_strdup (entry->mirror) : own_root (config, entry);
  mirror->path = choose_path (mirror->root, rest, name);
  mirror->remote = g_strconcat (entry->remote != NULL ? entry->remote : entry->prefix, rest, NULL);
  return mirror;
}

void
mirror_free (Mirror *mirror)
{
  g_free (mirror->root);
  g_free (mirror->path);
  g_free (mirror->remote);
  g_free (mirror);
}

gboolean
mirror_claim (const char *path, GError **error)
{
  g_autofree char *claim = g_build_filename (path, CLAIM_FILE, NULL);
  return g_file_set_contents (
      claim, "regbot made this mirror, and removes it to stay within its disk budget.\n", -1, error);
}

gboolean
mirror_is_ours (const char *path)
{
  g_autofree char *claim = g_build_filename (path, CLAIM_FILE, NULL);
  return g_file_test (claim, G_FILE_TEST_EXISTS);
}

void
mirror_touch (const char *path)
{
  g_autofree char *claim = g_build_filename (path, CLAIM_FILE, NULL);
  g_utime (claim, NULL);
}

static FTS *
tree_open (const char *path)
{
  return fts_open ((char *[]){ (char *)path, NULL }, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
}

static void
tree_remove (const char *path)
{
  g_autoptr (FTS) tree = tree_open (path);
  for (FTSENT *entry; tree != NULL && (entry = fts_read (tree)) != NULL;)
    if (entry->fts_info != FTS_D)
      g_remove (entry->fts_path);
}

gint64
folder_size (const char *path)
{
  gint64 bytes = 0;
  g_autoptr (FTS) tree = tree_open (path);
  for (FTSENT *entry; tree != NULL && (entry = fts_read (tree)) != NULL;)
    bytes += entry->fts_info == FTS_F ? entry->fts_statp->st_size : 0;
  return bytes;
}

void
mirror_tidy (const char *path)
{
  int packs = 0;
  g_autoptr (FTS) tree = mirror_is_ours (path) ? tree_open (path) : NULL;
  for (FTSENT *entry; tree != NULL && (entry = fts_read (tree)) != NULL;)
    {
      packs += g_str_has_suffix (entry->fts_path, ".pack");
      if (g_str_has_suffix (entry->fts_path, ".lock")
          || strstr (entry->fts_path, "/objects/pack/pack_git2_") != NULL)
        g_unlink (entry->fts_path);
    }
  if (packs > MAX_PACKS)
    tree_remove (path);
}

/* In microseconds, since one pass claims many mirrors within a second. */
static gint64
last_needed (const FTSENT *claim)
{
  return claim->fts_statp->st_mtim.tv_sec * G_USEC_PER_SEC + claim->fts_statp->st_mtim.tv_nsec / 1000;
}

gboolean
mirror_evict (const char *root, const char *kept)
{
  g_autofree char *victim = NULL;
  gint64 needed = 0;
  g_autoptr (FTS) tree = tree_open (root);
  for (FTSENT *entry; tree != NULL && (entry = fts_read (tree)) != NULL;)
    {
      g_autofree char *folder = g_str_has_suffix (entry->fts_path, ".git/" CLAIM_FILE)
                                    ? g_path_get_dirname (entry->fts_path)
                                    : NULL;
      if (folder == NULL || g_str_equal (folder, kept) || (victim != NULL && last_needed (entry) >= needed))
        continue;
      g_free (victim);
      victim = g_steal_pointer (&folder);
      needed = last_needed (entry);
    }
  if (victim != NULL)
    tree_remove (victim);
  return victim != NULL && !mirror_is_ours (victim);
}
