#include "bot/facts/culprit_revert.h"

#include "bot/facts/changes.h"
#include "bot/facts/fixes.h"
#include "bot/facts/suspects.h"
#include "bot/ports/store_changes.h"
#include "bot/util/error.h"

/* The latest of @reverts that undoes @change, and came after the changes of @set. Borrowed, or NULL. */
static Change *
later_revert (const GPtrArray *reverts, const ChangeSet *set, const Change *change)
{
  for (guint i = reverts->len; i-- > 0;)
    if (change_reverts (reverts->pdata[i], change)
        && !g_ptr_array_find_with_equal_func (set->changes, reverts->pdata[i], (GEqualFunc)change_equal,
                                              NULL))
      return reverts->pdata[i];
  return NULL;
}

static gboolean
ranks_first_alone (json_object *suspects, const Change *change)
{
  json_object *first = json_at (suspects, 0);
  return g_strcmp0 (json_get_string (first, "repository"), change->repository) == 0
         && g_strcmp0 (json_get_string (first, "commit"), change->commit) == 0
         && json_get_int (first, "pr") == change->pr
         && (json_length (suspects) == 1
             || json_get_real (first, "score") > json_get_real (json_at (suspects, 1), "score"));
}

/* Ranking is the costly part, so it waits until some change of the range turns out to be reverted. */
static gboolean
find_in_range (Bot *bot, const Assessment *assessment, const ChangeSet *set, GPtrArray *reverts,
               Change **out_revert, GError **error)
{
  g_autoptr (json_object) ranking = NULL;
  for (guint i = 0; i < set->changes->len; i++)
    {
      Change *revert = later_revert (reverts, set, set->changes->pdata[i]);
      if (revert == NULL)
        continue;

      SuspectRange range = { assessment->onset.earliest, assessment->onset.latest,
                             assessment->onset.last_good };
      if (ranking == NULL)
        ranking =
            suspects_of_subject (bot, assessment->subject, range, &assessment->measurements.scope, error);
      gboolean ruled_out = FALSE;
      if (ranking == NULL || !fix_is_ruled_out (bot, assessment->subject.bug, revert, &ruled_out, error))
        return FALSE;

      guint index = 0;
      if (!ruled_out && ranks_first_alone (json_get (ranking, "suspects"), set->changes->pdata[i])
          && g_ptr_array_find (reverts, revert, &index))
        {
          *out_revert = g_ptr_array_steal_index (reverts, index);
          break;
        }
    }
  return TRUE;
}

gboolean
culprit_revert_find (Bot *bot, const Assessment *assessment, Change **out_revert, GError **error)
{
  *out_revert = NULL;
  const OnsetNames *onset = &assessment->onset;
  if (onset->last_good == NULL || onset->by_day)
    return TRUE;

  gint64 since = tallies_step (assessment->tallies, assessment->measurements.onset.earliest)->time;
  g_autoptr (GPtrArray) reverts = store_changes_that_revert (bot->store, NULL, since, bot->now, error);
  if (reverts == NULL)
    return FALSE;
  if (reverts->len == 0)
    return TRUE;

  g_autoptr (GError) problem = NULL;
  g_autoptr (ChangeSet) set = changes_between (bot, onset->last_good, onset->latest, &problem);
  if (set == NULL)
    return error_is (problem, ERROR_NOT_FOUND) || fail (error, "%s", problem->message);
  return find_in_range (bot, assessment, set, reverts, out_revert, error);
}
