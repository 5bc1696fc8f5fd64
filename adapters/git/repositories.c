#include "bot/ports/repositories.h"

#include "adapters/git/contents.h"
#include "adapters/git/fetch.h"
#include "adapters/git/history.h"
#include "bot/ports/input.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

#define FAILURE_FILE "regbot-failure"

struct Repositories
{
  const Config *config;
  gboolean may_fetch;
  GHashTable *fetched;                 /* URLs */
  gint64 fetch_seconds, retry_seconds; /* the latter on repositories whose last fetch failed */

  /* Work goes repository by repository, so one stays open. */
  char *url;
  Mirror *mirror;
  git_repository *repository; /* NULL while the mirror does not exist */
};

Repositories *
repositories_open (const Config *config, gboolean may_fetch)
{
  Repositories *repositories = g_new0 (Repositories, 1);
  repositories->config = config;
  repositories->may_fetch = may_fetch;
  repositories->fetched = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return repositories;
}

static void
deselect (Repositories *repositories)
{
  g_clear_pointer (&repositories->url, g_free);
  g_clear_pointer (&repositories->mirror, mirror_free);
  g_clear_pointer (&repositories->repository, git_repository_free);
}

void
repositories_close (Repositories *repositories)
{
  deselect (repositories);
  g_hash_table_unref (repositories->fetched);
  g_free (repositories);
}

/* ERROR_NOT_FOUND when there is no mirror yet. */
static git_repository *
select_repository (Repositories *repositories, const char *url, GError **error)
{
  if (g_strcmp0 (repositories->url, url) != 0)
    {
      deselect (repositories);
      if ((repositories->mirror = mirror_locate (repositories->config, url, error)) == NULL)
        return NULL;
      repositories->url = g_strdup (url);
    }
  if (repositories->repository != NULL)
    return repositories->repository;

  const Mirror *mirror = repositories->mirror;
  libgit_start ();
  int status =
      git_repository_open_ext (&repositories->repository, mirror->path, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL);
  if (status == GIT_ENOTFOUND)
    return fail_null_with (error, ERROR_NOT_FOUND,
                           git_entry_fetches (mirror->entry) ? "it is not fetched yet" : "it has no mirror");
  mirror_touch (mirror->path);
  return libgit_ok (status, error) ? repositories->repository : NULL;
}

static gint64
file_time (const char *path)
{
  GStatBuf status;
  return g_stat (path, &status) == 0 ? status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000
                                     : 0;
}

/* Why the last fetch did not help, while it is too soon for another. A new configuration ends the wait. */
static char *
recent_failure (const Repositories *repositories)
{
  g_autofree char *path = g_build_filename (repositories->mirror->path, FAILURE_FILE, NULL);
  gint64 failed = file_time (path);
  char *reason = NULL;
  if (failed > file_time (repositories->config->path)
      && (g_get_real_time () - failed) / G_USEC_PER_SEC < repositories->mirror->entry->retry_after)
    g_file_get_contents (path, &reason, NULL, NULL);
  return reason;
}

static void
note_failure (const Repositories *repositories, const GError *problem)
{
  g_autofree char *path = g_build_filename (repositories->mirror->path, FAILURE_FILE, NULL);
  if (!g_error_matches (problem, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_file_set_contents (path, problem->message, -1, NULL);
}

/* Fetches the selected mirror, if *@problem is that it lacks something and a fetch is in order. Then
 * *@problem is cleared, or says why the fetch did not help. */
static gboolean
fetch_for (Repositories *repositories, GError **problem)
{
  const Mirror *mirror = repositories->mirror;
  if (!error_is (*problem, ERROR_NOT_FOUND) || !git_entry_fetches (mirror->entry))
    return FALSE;

  g_autofree char *failure = recent_failure (repositories);
  if (failure != NULL)
    {
      g_clear_error (problem);
      return fail (problem, "%s", failure);
    }
  /* Once a time-out's worth has gone on fetching, the other repositories wait for the next pass. Those that
   * failed before have an allowance of their own, or one that always hangs would starve the rest. */
  g_autofree char *failure_path = g_build_filename (mirror->path, FAILURE_FILE, NULL);
  gint64 *spent = file_time (failure_path) != 0 ? &repositories->retry_seconds : &repositories->fetch_seconds;
  if (!repositories->may_fetch || *spent >= mirror->entry->timeout
      || !g_hash_table_add (repositories->fetched, g_strdup (repositories->url)))
    return FALSE;

  g_clear_error (problem);
  g_clear_pointer (&repositories->repository, git_repository_free);
  gint64 started = clock_now ();
  gboolean fetched = mirror_fetch (mirror, &repositories->config->network, problem);
  *spent += clock_now () - started;
  if (fetched)
    g_unlink (failure_path);
  else
    note_failure (repositories, *problem);
  return fetched;
}

static git_commit *
mirrored_commit (Repositories *repositories, const char *url, const char *id, GError **error)
{
  git_repository *repository = select_repository (repositories, url, error);
  return repository != NULL ? history_commit (repository, id, error) : NULL;
}

/* Makes sure that the mirror has commit @id. A fetch opens the repository anew, so no object may be held. */
static gboolean
need_commit (Repositories *repositories, const char *url, const char *id, GError **error)
{
  GError *problem = NULL;
  g_autoptr (git_commit) commit = mirrored_commit (repositories, url, id, &problem);
  if (commit == NULL && fetch_for (repositories, &problem)
      && (commit = mirrored_commit (repositories, url, id, &problem)) == NULL)
    note_failure (repositories, problem);
  if (commit == NULL)
    g_propagate_error (error, problem);
  return commit != NULL;
}

GPtrArray *
repository_log (Repositories *repositories, const char *url, const char *base, const char *head,
                GError **error)
{
  if (!need_commit (repositories, url, head, error) || !need_commit (repositories, url, base, error))
    return NULL;

  g_autoptr (git_commit) newer = mirrored_commit (repositories, url, head, error);
  g_autoptr (git_commit) older = newer != NULL ? mirrored_commit (repositories, url, base, error) : NULL;
  return older != NULL ? history_log (url, older, newer, 0, error) : NULL;
}

GPtrArray *
repository_history (Repositories *repositories, const char *url, const char *head, gint64 span,
                    GError **error)
{
  g_autoptr (git_commit) commit = mirrored_commit (repositories, url, head, error);
  return commit != NULL ? history_log (url, NULL, commit, git_commit_time (commit) - span, error) : NULL;
}

GPtrArray *
repository_diff (Repositories *repositories, const char *url, const char *commit, GError **error)
{
  g_autoptr (git_commit) found = need_commit (repositories, url, commit, error)
                                     ? mirrored_commit (repositories, url, commit, error)
                                     : NULL;
  return found != NULL ? contents_diff (found, error) : NULL;
}

char *
repository_patch_id (Repositories *repositories, const char *url, const char *commit, GError **error)
{
  g_autoptr (git_commit) found = mirrored_commit (repositories, url, commit, error);
  return found != NULL ? contents_patch_id (found, error) : NULL;
}

gboolean
repository_contains (Repositories *repositories, const char *url, const char *commit, char *const *heads,
                     json_object *by_head, GError **error)
{
  if (!need_commit (repositories, url, commit, error))
    return FALSE;

  g_autoptr (GError) missing = NULL;
  g_autoptr (GPtrArray) present = g_ptr_array_new ();
  for (; *heads != NULL; heads++)
    if (need_commit (repositories, url, *heads, missing == NULL ? &missing : NULL))
      g_ptr_array_add (present, *heads);

  g_autoptr (git_commit) sought = mirrored_commit (repositories, url, commit, error);
  return sought != NULL && history_descendants (sought, present, by_head, error)
         && (missing == NULL || fail (error, "%s", missing->message));
}

static Change *
mirrored_change (Repositories *repositories, const char *url, const ChangeRef *ref, GError **error)
{
  git_repository *repository = select_repository (repositories, url, error);
  if (repository == NULL)
    return NULL;
  if (ref->commit == NULL)
    return history_find_pull (repository, url, ref->pr, error);

  g_autoptr (git_commit) commit = history_commit (repository, ref->commit, error);
  return commit != NULL ? history_change (url, commit, error) : NULL;
}

Change *
repository_find (Repositories *repositories, const char *url, const ChangeRef *ref, GError **error)
{
  GError *problem = NULL;
  Change *change = mirrored_change (repositories, url, ref, &problem);
  if (change == NULL && fetch_for (repositories, &problem))
    change = mirrored_change (repositories, url, ref, &problem);
  if (change == NULL && repositories->repository == NULL)
    problem->code = ERROR_FAILED;
  if (change == NULL)
    g_propagate_error (error, problem);
  return change;
}

gboolean
repository_is_mirrored (Repositories *repositories, const char *url)
{
  return select_repository (repositories, url, NULL) != NULL;
}

char *
repository_component (Repositories *repositories, const char *url)
{
  git_repository *repository = select_repository (repositories, url, NULL);
  return repository != NULL ? contents_owners_component (repository) : NULL;
}

gboolean
repositories_check (const GitConfig *entry, GError **error)
{
  if (!git_entry_fetches (entry))
    {
      g_autoptr (GDir) folder = g_dir_open (entry->mirror, 0, error);
      return folder != NULL;
    }
  if (entry->token_file == NULL && entry->token_env == NULL)
    return TRUE;

  g_autofree char *token = input_read_secret ("git.token_file", entry->token_file, entry->token_env, error);
  return token != NULL;
}
