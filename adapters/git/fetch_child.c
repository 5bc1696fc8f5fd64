/* The child process of mirror_fetch (). It prints what went wrong, if anything. */
#include "adapters/git/fetch.h"
#include "adapters/git/library.h"
#include "bot/ports/input.h"
#include "bot/util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>

#define MAX_ORDERS_BYTES (1 << 20)
#define LOCK_FILE ".regbot-lock"
#define ALL_BRANCHES "+refs/heads/*:refs/heads/*"
#define INDEX_BYTES_PER_OBJECT 32
#define MIRROR_SHARE_OF_BUDGET 0.5 /* so that one oversized repository cannot push all the others out */

typedef struct
{
  json_object *orders;
  const char *root;
  const char *path;
  gint64 root_bytes; /* without what is arriving */
  gint64 own_bytes;
  gboolean token_offered;
  const char *problem; /* why a callback stopped the fetch */
} Fetch;

static int
stop (Fetch *fetch, const char *problem)
{
  fetch->problem = problem;
  return GIT_EUSER;
}

static int
offer_token (git_credential **out, G_GNUC_UNUSED const char *url, G_GNUC_UNUSED const char *user,
             unsigned int allowed, void *data)
{
  Fetch *fetch = data;
  const char *token = json_get_string (fetch->orders, "token");
  if (token == NULL)
    return stop (fetch, "the server asks for a login; set `token_file` or `token_env`");
  if (fetch->token_offered || !(allowed & GIT_CREDENTIAL_USERPASS_PLAINTEXT))
    return stop (fetch, "the server refused the token");

  fetch->token_offered = TRUE;
  return git_credential_userpass_plaintext_new (out, json_get_string (fetch->orders, "user"), token);
}

static int
keep_within_budget (const git_indexer_progress *progress, void *data)
{
  Fetch *fetch = data;
  gint64 budget = json_get_int (fetch->orders, "disk_budget");
  gint64 arriving = progress->received_bytes + (gint64)progress->total_objects * INDEX_BYTES_PER_OBJECT;
  if (fetch->own_bytes + arriving > budget * MIRROR_SHARE_OF_BUDGET)
    return stop (fetch, "it needs more than half of `disk_budget`");

  while (fetch->root_bytes + arriving > budget)
    {
      if (!mirror_evict (fetch->root, fetch->path))
        return stop (fetch, "`disk_budget` is spent on mirrors that regbot did not make");
      fetch->root_bytes = folder_size (fetch->root) - folder_size (fetch->path) + fetch->own_bytes;
    }
  return 0;
}

/* One fetch at a time in a folder. The lock lasts as long as the process. */
static gboolean
lock_root (const char *root, GError **error)
{
  g_autofree char *path = g_build_filename (root, LOCK_FILE, NULL);
  int file = g_mkdir_with_parents (root, 0700) == 0 ? open (path, O_CREAT | O_RDWR, 0600) : -1;
  return (file >= 0 && flock (file, LOCK_EX) == 0)
         || fail (error, "cannot lock %s: %s", path, g_strerror (errno));
}

static git_repository *
open_or_create (const char *path, GError **error)
{
  g_autoptr (git_repository) repository = NULL;
  if (!g_file_test (path, G_FILE_TEST_EXISTS) && g_mkdir_with_parents (path, 0700) == 0
      && !mirror_claim (path, error))
    return NULL;

  /* Initializing again also mends a mirror whose first fetch was killed. */
  int status = mirror_is_ours (path)
                   ? git_repository_init (&repository, path, TRUE)
                   : git_repository_open_ext (&repository, path, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL);
  if (!libgit_ok (status, error))
    return NULL;
  if (!git_repository_is_bare (repository))
    return fail_null (error, "%s has a work tree, and regbot fetches only into bare clones", path);
  return g_steal_pointer (&repository);
}

static gboolean
fetch_branches (Fetch *fetch, git_repository *repository, GError **error)
{
  g_autoptr (git_remote) remote = NULL;
  git_remote_create_options unnamed = { GIT_REMOTE_CREATE_OPTIONS_VERSION, repository,
                                        .flags = GIT_REMOTE_CREATE_SKIP_INSTEADOF };
  if (!libgit_ok (git_remote_create_with_opts (&remote, json_get_string (fetch->orders, "remote"), &unnamed),
                  error))
    return FALSE;

  git_fetch_options options = GIT_FETCH_OPTIONS_INIT;
  options.callbacks.credentials = offer_token;
  options.callbacks.transfer_progress = keep_within_budget;
  options.callbacks.payload = fetch;
  options.download_tags = GIT_REMOTE_DOWNLOAD_TAGS_NONE;
  options.update_fetchhead = FALSE;
  options.prune = mirror_is_ours (fetch->path) ? GIT_FETCH_PRUNE : GIT_FETCH_NO_PRUNE;
  options.proxy_opts.type = GIT_PROXY_AUTO;
  /* After a redirect libgit2 still gives offer_token () the first URL, so the token would go to the other
   * host. */
  options.follow_redirects = GIT_REMOTE_REDIRECT_NONE;

  int status = git_remote_fetch (remote, &(git_strarray){ (char *[]){ ALL_BRANCHES }, 1 }, &options, NULL);
  if (fetch->problem != NULL)
    return fail (error, "%s", fetch->problem);
  if (!libgit_ok (status, error))
    return FALSE;

  g_auto (git_buf) branch = { 0 };
  return git_remote_default_branch (&branch, remote) < 0
         || libgit_ok (git_repository_set_head (repository, branch.ptr), error);
}

static gboolean
carry_out (json_object *orders, GError **error)
{
  Fetch fetch = { orders, json_get_string (orders, "root"), json_get_string (orders, "path") };
  const char *ca_file = json_get_string (orders, "ca_file");
  if (fetch.root == NULL || fetch.path == NULL)
    return fail (error, "%s is for regbot's own use", GIT_FETCH_ARGUMENT);

  alarm (MIN (json_get_int (orders, "timeout"), G_MAXINT));
  libgit_start ();
  if (!lock_root (fetch.root, error)
      || (ca_file != NULL
          && !libgit_ok (git_libgit2_opts (GIT_OPT_SET_SSL_CERT_LOCATIONS, ca_file, NULL), error)))
    return FALSE;

  mirror_tidy (fetch.path);
  g_autoptr (git_repository) repository = open_or_create (fetch.path, error);
  fetch.root_bytes = folder_size (fetch.root);
  fetch.own_bytes = folder_size (fetch.path);
  return repository != NULL && fetch_branches (&fetch, repository, error);
}

int
git_fetch_main (void)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = input_read_text ("-", MAX_ORDERS_BYTES, &error);
  g_autoptr (json_object) orders = text != NULL ? json_parse (text, -1, &error) : NULL;
  if (orders != NULL && carry_out (orders, &error))
    return EXIT_SUCCESS;

  fputs (error->message, stdout);
  return EXIT_FAILURE;
}
