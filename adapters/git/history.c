#include "adapters/git/history.h"

#include "bot/model/payload.h"
#include "bot/ports/repositories.h"
#include "bot/util/error.h"

#define MAX_MEMBERS 100
#define MAX_SEARCHED_COMMITS 20000

git_commit *
history_commit (git_repository *repository, const char *id, GError **error)
{
  git_oid oid;
  git_commit *commit = NULL;
  if (!commit_id_is_valid (id))
    return fail_null (error, "'%s' is not a commit id", id);

  int status = git_oid_fromstrp (&oid, id);
  if (status == 0)
    status = git_commit_lookup_prefix (&commit, repository, &oid, strlen (id));
  if (status == GIT_ENOTFOUND)
    return fail_null_with (error, ERROR_NOT_FOUND, "its mirror has no commit %.12s", id);
  return libgit_ok (status, error) ? commit : NULL;
}

/* The next commit of @walk; NULL at the end, and with @error. */
static git_commit *
walk_next (git_revwalk *walk, GError **error)
{
  git_oid oid;
  git_commit *commit = NULL;
  int status = git_revwalk_next (&oid, walk);
  if (status == 0)
    status = git_commit_lookup (&commit, git_revwalk_repository (walk), &oid);
  return status != GIT_ITEROVER && libgit_ok (status, error) ? commit : NULL;
}

static gboolean
walk_finish (GError *problem, GError **error)
{
  if (problem != NULL)
    g_propagate_error (error, problem);
  return problem == NULL;
}

static git_revwalk *
walk_new (git_repository *repository, const git_oid *base, const git_oid *head, GError **error)
{
  g_autoptr (git_revwalk) walk = NULL;
  gboolean ready = libgit_ok (git_revwalk_new (&walk, repository), error)
                   && libgit_ok (git_revwalk_simplify_first_parent (walk), error)
                   && (head == NULL || libgit_ok (git_revwalk_push (walk, head), error))
                   && (base == NULL || libgit_ok (git_revwalk_hide (walk, base), error));
  return ready ? g_steal_pointer (&walk) : NULL;
}

static gboolean
add_members (Change *change, const git_commit *merge, GError **error)
{
  g_autoptr (git_revwalk) walk = walk_new (git_commit_owner (merge), git_commit_parent_id (merge, 0),
                                           git_commit_parent_id (merge, 1), error);
  if (walk == NULL)
    return FALSE;

  GError *problem = NULL;
  for (int count = 0; count < MAX_MEMBERS; count++)
    {
      g_autoptr (git_commit) member = walk_next (walk, &problem);
      if (member == NULL)
        break;
      change_add_member (change, git_oid_tostr_s (git_commit_id (member)), git_commit_message (member));
    }
  return walk_finish (problem, error);
}

Change *
history_change (const char *url, const git_commit *commit, GError **error)
{
  g_autoptr (Change) change =
      change_from_message (url, git_oid_tostr_s (git_commit_id (commit)), git_commit_message (commit));
  change->merged = git_commit_time (commit);
  if (git_commit_parentcount (commit) > 1 && !add_members (change, commit, error))
    return NULL;
  return g_steal_pointer (&change);
}

GPtrArray *
history_log (const char *url, const git_commit *base, const git_commit *head, gint64 since, GError **error)
{
  g_autoptr (git_revwalk) walk = walk_new (
      git_commit_owner (head), base != NULL ? git_commit_id (base) : NULL, git_commit_id (head), error);
  if (walk == NULL)
    return NULL;

  g_autoptr (GPtrArray) changes = g_ptr_array_new_with_free_func ((GDestroyNotify)change_free);
  GError *problem = NULL;
  while (problem == NULL)
    {
      g_autoptr (git_commit) commit = walk_next (walk, &problem);
      gboolean full = changes->len == REPOSITORY_MAX_CHANGES;
      if (commit == NULL || (base == NULL && (full || git_commit_time (commit) < since)))
        break;
      if (full)
        return fail_null_with (error, ERROR_TOO_LARGE, "it has more than %d changes in the range",
                               REPOSITORY_MAX_CHANGES);
      g_ptr_array_insert (changes, 0, history_change (url, commit, &problem));
    }
  return walk_finish (problem, error) ? g_steal_pointer (&changes) : NULL;
}

Change *
history_find_pull (git_repository *repository, const char *url, gint64 pr, GError **error)
{
  g_autoptr (git_revwalk) walk = walk_new (repository, NULL, NULL, error);
  if (walk == NULL || !libgit_ok (git_revwalk_push_glob (walk, "refs/heads/*"), error)
      || !libgit_ok (git_revwalk_push_glob (walk, "refs/remotes/*"), error))
    return NULL;

  g_autofree char *digits = g_strdup_printf ("%" G_GINT64_FORMAT, pr);
  g_autoptr (git_commit) oldest = NULL;
  GError *problem = NULL;
  for (int count = 0; count < MAX_SEARCHED_COMMITS; count++)
    {
      g_autoptr (git_commit) commit = walk_next (walk, &problem);
      if (commit == NULL)
        break;
      if (strstr (git_commit_message (commit), digits) == NULL)
        continue;

      /* A cherry-picked squash repeats the number, so the oldest is the merge itself. */
      g_autoptr (Change) change = change_from_message (url, NULL, git_commit_message (commit));
      if (change->pr == pr)
        {
          git_commit_free (oldest);
          oldest = g_steal_pointer (&commit);
        }
    }
  if (!walk_finish (problem, error))
    return NULL;
  if (oldest == NULL)
    return fail_null_with (error, ERROR_NOT_FOUND, "no branch has merged pull request %s", digits);
  return history_change (url, oldest, error);
}

/* Parents come before their children, and what @commit already has is left out. */
static git_revwalk *
walk_up_from (const git_commit *commit, const GPtrArray *heads, GError **error)
{
  g_autoptr (git_revwalk) walk = NULL;
  if (!libgit_ok (git_revwalk_new (&walk, git_commit_owner (commit)), error)
      || !libgit_ok (git_revwalk_sorting (walk, GIT_SORT_TOPOLOGICAL | GIT_SORT_REVERSE), error)
      || !libgit_ok (git_revwalk_hide (walk, git_commit_id (commit)), error))
    return NULL;

  for (guint i = 0; i < heads->len; i++)
    {
      g_autoptr (git_commit) head = history_commit (git_commit_owner (commit), heads->pdata[i], error);
      if (head == NULL || !libgit_ok (git_revwalk_push (walk, git_commit_id (head)), error))
        return NULL;
    }
  return g_steal_pointer (&walk);
}

gboolean
history_descendants (const git_commit *commit, const GPtrArray *heads, json_object *by_head, GError **error)
{
  g_autoptr (git_revwalk) walk = walk_up_from (commit, heads, error);
  if (walk == NULL)
    return FALSE;

  g_autoptr (GHashTable) descendants = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_hash_table_add (descendants, g_strdup (git_oid_tostr_s (git_commit_id (commit))));
  GError *problem = NULL;
  for (git_commit *next; (next = walk_next (walk, &problem)) != NULL; git_commit_free (next))
    for (guint i = 0; i < git_commit_parentcount (next); i++)
      if (g_hash_table_contains (descendants, git_oid_tostr_s (git_commit_parent_id (next, i))))
        g_hash_table_add (descendants, g_strdup (git_oid_tostr_s (git_commit_id (next))));

  for (guint i = 0; problem == NULL && i < heads->len; i++)
    {
      g_autoptr (git_commit) head = history_commit (git_commit_owner (commit), heads->pdata[i], &problem);
      if (head != NULL)
        json_put_bool (by_head, heads->pdata[i],
                       g_hash_table_contains (descendants, git_oid_tostr_s (git_commit_id (head))));
    }
  return walk_finish (problem, error);
}
