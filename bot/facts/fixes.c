#include "bot/facts/fixes.h"

#include "bot/ports/store_bugs.h"
#include "bot/ports/store_changes.h"
#include "bot/ports/store_payloads.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

/* A pull request that ships is seen at once. This is for one that merged and has not shipped yet. */
#define SEARCH_INTERVAL (6 * HOUR)

/* Takes over @change. One that is there already keeps its origin, and gives NULL. */
static Track *
fix_add (FixTrail *trail, Change *change, FixOrigin origin)
{
  for (guint i = 0; i < trail->tracks->len; i++)
    if (change_equal (((Track *)trail->tracks->pdata[i])->change, change))
      {
        change_free (change);
        return NULL;
      }
  Track *track = track_new (change, origin);
  g_ptr_array_add (trail->tracks, track);
  return track;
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

/* Says in @error why there is no answer. A bare commit is looked for in every mirror there is, but is no
 * reason to fetch them all. */
static void
ask_git (Bot *bot, GStrv urls, const ChangeRef *ref, GError **error)
{
  gboolean one_place = g_strv_length (urls) == 1;
  for (GStrv url = urls; *url != NULL; url++)
    {
      g_autofree char *name = change_ref_format (*url, ref->pr, ref->commit);
      const GError *problem =
          git_queries_ask (bot->git_queries, (GitQuery){ one_place ? ASK_CHANGE : ASK_MIRRORED, *url, name });
      if (one_place)
        g_set_error (error, problem->domain, problem->code, "%s: %s", repository_name (*url),
                     problem->message);
    }
  if (!one_place)
    g_set_error (error, REGBOT_ERROR, ERROR_NOT_FOUND,
                 "no mirror has commit %s; name its repository, as in org/name@%s", ref->commit, ref->commit);
}

Change *
change_ref_resolve (Bot *bot, const ChangeRef *ref, GError **error)
{
  g_autofree char *named = ref->repository != NULL ? change_ref_repository (bot, ref, error) : NULL;
  if (ref->repository != NULL && named == NULL)
    return NULL;
  g_auto (GStrv) urls = fitting_repositories (bot, ref, error);
  if (urls == NULL)
    return NULL;

  g_autoptr (GError) problem = NULL;
  g_autoptr (Change) change = find_stored (bot, urls, ref, &problem);
  if (error_is (problem, ERROR_NOT_FOUND))
    ask_git (bot, urls, ref, error);
  else if (problem != NULL)
    g_propagate_error (error, g_steal_pointer (&problem));
  if (change != NULL && change->merged > bot->now)
    return fail_null_with (error, ERROR_NOT_FOUND, "'%s' had not merged yet", change->title);
  return g_steal_pointer (&change);
}

/* Asks git whether the pull request of @ref has merged, unless that was done lately. Notes why git could not
 * look. */
static gboolean
ask_if_due (Bot *bot, const char *url, const ChangeRef *ref, FixTrail *trail, GError **error)
{
  g_autoptr (json_object) searches = store_pull_search_get (bot->store, url, ref->pr, error);
  if (searches == NULL)
    return FALSE;

  json_object *last = json_at (searches, 0);
  g_autofree char *name = change_ref_format (url, ref->pr, ref->commit);
  if (ABS (bot->now - json_get_int (last, "searched")) >= SEARCH_INTERVAL)
    git_queries_ask (bot->git_queries, (GitQuery){ ASK_MERGE, url, name });
  if (json_get_string (last, "problem") != NULL)
    gaps_add (trail->gaps, url, json_get_string (last, "problem"));
  return TRUE;
}

/* A link that is no pull request of a repository in the payloads, such as one to documentation, is passed
 * over. */
static gboolean
add_reference (Bot *bot, const char *reference, FixOrigin origin, FixTrail *trail, GError **error)
{
  g_autoptr (ChangeRef) ref = change_ref_parse (reference, NULL);
  if (ref == NULL)
    return TRUE;
  g_auto (GStrv) urls = fitting_repositories (bot, ref, error);
  if (urls == NULL)
    return FALSE;
  if (g_strv_length (urls) != 1)
    return TRUE;

  g_autoptr (GPtrArray) found = store_changes_find (bot->store, urls[0], ref, error);
  if (found == NULL || (found->len == 0 && !ask_if_due (bot, urls[0], ref, trail, error)))
    return FALSE;

  if (found->len == 0 || ((Change *)found->pdata[0])->merged > bot->now)
    g_ptr_array_add (trail->unmerged, g_strdup (reference));
  while (found->len > 0 && ((Change *)found->pdata[0])->merged <= bot->now)
    fix_add (trail, g_ptr_array_steal_index (found, 0), origin);
  return TRUE;
}

static gboolean
add_links (Bot *bot, BugId id, FixTrail *trail, GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (Bug) bug = store_bugs_get (bot->store, id, BUG_FIELDS_ONLY, &problem);
  if (bug == NULL)
    return error_is (problem, ERROR_NOT_FOUND) || fail (error, "%s", problem->message);

  for (GStrv link = bug->pull_requests; *link != NULL; link++)
    if (!add_reference (bot, *link, FIX_FROM_LINK, trail, error))
      return FALSE;
  return TRUE;
}

/* Another tracker may have a bug of the same number. */
static gboolean
claims_own_bug (const Config *config, const Change *change, BugId bug)
{
  g_autoptr (GArray) bugs = claims_bugs (change->claims, config->tracker.url);
  for (guint i = 0; i < bugs->len; i++)
    if (g_array_index (bugs, BugId, i) == bug)
      return TRUE;
  return FALSE;
}

static gboolean
add_claiming (Bot *bot, BugId bug, FixTrail *trail, GError **error)
{
  g_autoptr (GPtrArray) changes = store_changes_of_bug (bot->store, bug, bot->now, error);
  if (changes == NULL)
    return FALSE;
  for (guint i = 0; i < changes->len; i++)
    if (claims_own_bug (bot->config, changes->pdata[i], bug))
      fix_add (trail, g_steal_pointer (&changes->pdata[i]), FIX_FROM_MESSAGE);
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

gboolean
fix_is_ruled_out (Bot *bot, BugId bug, const Change *change, gboolean *out_ruled_out, GError **error)
{
  g_autoptr (json_object) said = store_bug_fixes (bot->store, bug, error);
  *out_ruled_out = is_ruled_out (change, said);
  return said != NULL;
}

/* A fix's revert is linked to the bug too, and names it. That is no second fix, unless its title or a person
 * says so. */
static gboolean
merely_undoes_a_fix (const FixTrail *trail, const Track *track, BugId bug)
{
  if (track->origin == FIX_FROM_PERSON || change_leads_with_bug (track->change, bug))
    return FALSE;
  for (guint i = 0; i < trail->tracks->len; i++)
    if (change_reverts (track->change, ((Track *)trail->tracks->pdata[i])->change))
      return TRUE;
  return FALSE;
}

gboolean
fixes_add_named (Bot *bot, BugId bug, FixTrail *trail, GError **error)
{
  g_autoptr (json_object) said = store_bug_fixes (bot->store, bug, error);
  if (said == NULL)
    return FALSE;

  JSON_FOREACH (saying, said)
    if (json_get_bool (saying, "is_fix")
        && !add_reference (bot, json_get_string (saying, "reference"), FIX_FROM_PERSON, trail, error))
      return FALSE;
  if (!add_claiming (bot, bug, trail, error) || !add_links (bot, bug, trail, error))
    return FALSE;

  for (guint i = trail->tracks->len; i-- > 0;)
    {
      const Track *track = trail->tracks->pdata[i];
      if (is_ruled_out (track->change, said) || merely_undoes_a_fix (trail, track, bug))
        g_ptr_array_remove_index (trail->tracks, i);
    }
  return TRUE;
}

static gboolean
add_copies_of (Bot *bot, const Track *fix, json_object *said, FixTrail *trail, GError **error)
{
  const Change *change = fix->change;
  g_auto (GStrv) unhashed =
      store_changes_without_patch_id (bot->store, change->repository, change->commit, error);
  if (unhashed == NULL)
    return FALSE;
  if (unhashed[0] != NULL)
    git_queries_ask (bot->git_queries, (GitQuery){ ASK_PATCH_IDS, change->repository, change->commit });

  g_autoptr (GPtrArray) alike = store_changes_alike (bot->store, change, bot->now, error);
  if (alike == NULL)
    return FALSE;
  for (guint i = 0; i < alike->len; i++)
    {
      if (!change_is_copy (alike->pdata[i], change) || is_ruled_out (alike->pdata[i], said))
        continue;
      Track *copy = fix_add (trail, g_steal_pointer (&alike->pdata[i]), FIX_FROM_COPY);
      if (copy != NULL)
        copy->copy_of = fix;
    }
  return TRUE;
}

gboolean
fixes_add_copies (Bot *bot, BugId bug, FixTrail *trail, GError **error)
{
  g_autoptr (json_object) said = store_bug_fixes (bot->store, bug, error);
  if (said == NULL)
    return FALSE;

  /* The copies that are added are looked at too, since a copy can be copied. */
  for (guint i = 0; i < trail->tracks->len; i++)
    {
      const Track *fix = trail->tracks->pdata[i];
      if (fix->change->commit != NULL && !add_copies_of (bot, fix, said, trail, error))
        return FALSE;
    }
  return TRUE;
}
