#include "bot/facts/fixes.h"

#include "bot/facts/changes.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_payloads.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

/* A pull request that ships is seen at once. This is for one that merged and has not shipped yet. */
#define SEARCH_INTERVAL (6 * HOUR)

Fixes *
fixes_new (void)
{
  Fixes *fixes = g_new (Fixes, 1);
  *fixes = (Fixes){ g_ptr_array_new_with_free_func ((GDestroyNotify)change_free),
                    g_array_new (FALSE, FALSE, sizeof (FixOrigin)), json_object_new_array (),
                    json_object_new_array () };
  return fixes;
}

void
fixes_free (Fixes *fixes)
{
  g_ptr_array_unref (fixes->changes);
  g_array_unref (fixes->origins);
  json_object_put (fixes->unmerged);
  json_object_put (fixes->gaps);
  g_free (fixes);
}

static gboolean
change_equal (gconstpointer a, gconstpointer b)
{
  const Change *left = a, *right = b;
  return g_str_equal (left->repository, right->repository) && left->pr == right->pr
         && g_strcmp0 (left->commit, right->commit) == 0;
}

void
fixes_add (Fixes *fixes, Change *change, FixOrigin origin)
{
  if (g_ptr_array_find_with_equal_func (fixes->changes, change, change_equal, NULL))
    {
      change_free (change);
      return;
    }
  g_ptr_array_add (fixes->changes, change);
  g_array_append_val (fixes->origins, origin);
}

/* The URLs that @ref may lie in. */
static GStrv
fitting_repositories (Bot *bot, const ChangeRef *ref, GError **error)
{
  g_autoptr (json_object) repositories = store_repositories (bot->store, error);
  if (repositories == NULL)
    return NULL;

  g_autoptr (GStrvBuilder) urls = g_strv_builder_new ();
  JSON_FOREACH (repository, repositories)
    {
      const char *url = json_get_string (repository, "url");
      if (g_strcmp0 (ref->repository, url) == 0)
        return g_strdupv ((char *[]){ (char *)url, NULL });
      if (change_ref_fits (ref, url))
        g_strv_builder_add (urls, url);
    }
  return g_strv_builder_end (urls);
}

char *
change_ref_repository (Bot *bot, const ChangeRef *ref, GError **error)
{
  g_auto (GStrv) urls = fitting_repositories (bot, ref, error);
  if (urls == NULL)
    return NULL;
  if (urls[0] == NULL)
    return fail_null_with (error, ERROR_NOT_FOUND, "no payload is built from %s", ref->repository);
  if (urls[1] != NULL)
    return fail_null_with (error, ERROR_USAGE, "%s could be %s or %s", ref->repository, urls[0], urls[1]);
  return g_strdup (urls[0]);
}

static Change *
find_stored (Bot *bot, GStrv urls, const ChangeRef *ref, GError **error)
{
  for (; *urls != NULL; urls++)
    {
      g_autoptr (GPtrArray) found = store_changes_find (bot->store, *urls, ref, error);
      if (found == NULL)
        return NULL;
      if (found->len > 0)
        return g_ptr_array_steal_index (found, 0);
    }
  return fail_null_with (error, ERROR_NOT_FOUND, "it is not stored");
}

/* A bare commit is looked for in every mirror there is, but is no reason to fetch them all. */
static Change *
find_in_git (Bot *bot, GStrv urls, const ChangeRef *ref, GError **error)
{
  gboolean one_place = g_strv_length (urls) == 1;
  g_autoptr (Repositories) repositories =
      one_place ? repositories_for (bot) : repositories_open (bot->config, FALSE);
  for (; *urls != NULL; urls++)
    {
      g_autoptr (Change) change = repository_find (repositories, *urls, ref, one_place ? error : NULL);
      if (change != NULL)
        return store_change_put (bot->store, change, NULL, error) ? g_steal_pointer (&change) : NULL;
      if (one_place)
        {
          g_prefix_error (error, "%s: ", repository_name (*urls));
          return NULL;
        }
    }
  return fail_null_with (error, ERROR_NOT_FOUND,
                         "no mirror has commit %s; name its repository, as in org/name@%s", ref->commit,
                         ref->commit);
}

Change *
change_ref_resolve (Bot *bot, const ChangeRef *ref, GError **error)
{
  g_autofree char *named = ref->repository != NULL ? change_ref_repository (bot, ref, error) : NULL;
  g_auto (GStrv) urls =
      ref->repository == NULL || named != NULL ? fitting_repositories (bot, ref, error) : NULL;
  if (urls == NULL)
    return NULL;

  g_autoptr (GError) problem = NULL;
  g_autoptr (Change) change = find_stored (bot, urls, ref, &problem);
  if (error_is (problem, ERROR_NOT_FOUND))
    change = find_in_git (bot, urls, ref, error);
  else if (problem != NULL)
    g_propagate_error (error, g_steal_pointer (&problem));
  if (change != NULL && change->merged > bot->now)
    return fail_null_with (error, ERROR_NOT_FOUND, "'%s' had not merged yet", change->title);
  return g_steal_pointer (&change);
}

/* Searches git for @ref and stores what it finds, unless that was tried lately. Notes why it could not look.
 */
static gboolean
search_if_due (Bot *bot, Repositories *repositories, const char *url, const ChangeRef *ref, Fixes *fixes,
               GError **error)
{
  g_autoptr (json_object) searches = store_pull_search_get (bot->store, url, ref->pr, error);
  if (searches == NULL)
    return FALSE;

  json_object *last = json_at (searches, 0);
  const char *reason = json_get_string (last, "problem");
  g_autoptr (GError) problem = NULL;
  if (bot_can (bot, CAN_FETCH) && ABS (bot->now - json_get_int (last, "searched")) >= SEARCH_INTERVAL)
    {
      g_autoptr (Change) change = repository_find (repositories, url, ref, &problem);
      if (change != NULL)
        return store_change_put (bot->store, change, NULL, error);

      reason = error_is (problem, ERROR_NOT_FOUND) ? NULL : problem->message;
      if (!store_pull_search_put (bot->store, url, ref->pr, bot->now, reason, error))
        return FALSE;
    }
  if (reason != NULL)
    gaps_add (fixes->gaps, url, reason);
  return TRUE;
}

/* A link that is no pull request of a repository in the payloads, such as one to documentation, is passed
 * over. */
static gboolean
add_reference (Bot *bot, Repositories *repositories, const char *reference, FixOrigin origin, Fixes *fixes,
               GError **error)
{
  g_autoptr (ChangeRef) ref = change_ref_parse (reference, NULL);
  g_auto (GStrv) urls = ref != NULL ? fitting_repositories (bot, ref, error) : NULL;
  if (urls == NULL || g_strv_length (urls) != 1)
    return ref == NULL || urls != NULL;

  g_autoptr (GPtrArray) found = store_changes_find (bot->store, urls[0], ref, error);
  if (found != NULL && found->len == 0)
    {
      g_clear_pointer (&found, g_ptr_array_unref);
      if (search_if_due (bot, repositories, urls[0], ref, fixes, error))
        found = store_changes_find (bot->store, urls[0], ref, error);
    }
  if (found == NULL)
    return FALSE;

  if (found->len == 0 || ((Change *)found->pdata[0])->merged > bot->now)
    json_append_string (fixes->unmerged, reference);
  while (found->len > 0 && ((Change *)found->pdata[0])->merged <= bot->now)
    fixes_add (fixes, g_ptr_array_steal_index (found, 0), origin);
  return TRUE;
}

static gboolean
add_links (Bot *bot, Repositories *repositories, BugId id, Fixes *fixes, GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (Bug) bug = store_bugs_get (bot->store, id, BUG_FIELDS_ONLY, &problem);
  if (bug == NULL)
    return error_is (problem, ERROR_NOT_FOUND) || fail (error, "%s", problem->message);

  for (GStrv link = bug->pull_requests; *link != NULL; link++)
    if (!add_reference (bot, repositories, *link, FIX_FROM_LINK, fixes, error))
      return FALSE;
  return TRUE;
}

static gboolean
is_ruled_out (const Change *change, json_object *said)
{
  g_autofree char *reference = change_ref_format (change->repository, change->pr, change->commit);
  JSON_FOREACH (saying, said)
    if (g_str_equal (json_get_string (saying, "reference"), reference))
      return !json_get_bool (saying, "is_fix");
  return FALSE;
}

/* The tracker links a fix's revert to the bug too, and that is no second fix. */
static gboolean
undoes_another (const Fixes *fixes, guint index)
{
  for (guint i = 0; i < fixes->changes->len; i++)
    if (change_reverts (fixes->changes->pdata[index], fixes->changes->pdata[i]))
      return g_array_index (fixes->origins, FixOrigin, index) == FIX_FROM_LINK;
  return FALSE;
}

Fixes *
fixes_of_bug (Bot *bot, Repositories *repositories, BugId bug, GError **error)
{
  g_autoptr (Fixes) fixes = fixes_new ();
  g_autoptr (json_object) said = store_bug_fixes (bot->store, bug, error);
  g_autoptr (GPtrArray) titled =
      said != NULL ? store_changes_of_bug (bot->store, bug, bot->now, error) : NULL;
  if (titled == NULL)
    return NULL;

  JSON_FOREACH (saying, said)
    if (json_get_bool (saying, "is_fix")
        && !add_reference (bot, repositories, json_get_string (saying, "reference"), FIX_FROM_PERSON, fixes,
                           error))
      return NULL;
  while (titled->len > 0)
    fixes_add (fixes, g_ptr_array_steal_index (titled, 0), FIX_FROM_TITLE);
  if (!add_links (bot, repositories, bug, fixes, error))
    return NULL;

  for (guint i = fixes->changes->len; i-- > 0;)
    if (is_ruled_out (fixes->changes->pdata[i], said) || undoes_another (fixes, i))
      {
        g_ptr_array_remove_index (fixes->changes, i);
        g_array_remove_index (fixes->origins, i);
      }
  return g_steal_pointer (&fixes);
}
