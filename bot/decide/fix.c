/* Says whether a fix worked, and reopens a bug whose fix did not. */
#include "bot/decide/policies.h"
#include "bot/util/clock.h"

/* For a closed bug with no known fix: how long a fix may take to reach a payload, and the failures that
 * matter. */
#define SHIPPING_TIME (3 * DAY)
#define RECURRENCE_RUNS 3

/* With no fix to follow, nobody can say that these payloads hold one. So this tells, and does not reopen. */
static gboolean
recurrence_plan (Dossier *dossier, GError **error)
{
  const Tallies *tallies = dossier->assessment->tallies;
  StepSpan later = tallies_span (tallies);
  while (later.start < later.end
         && tallies_step (tallies, later.start)->time < dossier->bug->state_since + SHIPPING_TIME)
    later.start++;
  Count count = tallies_count (tallies, &(Selection){ later, dossier->assessment->measurements.in_scope });
  if (count.matched < RECURRENCE_RUNS)
    return TRUE;

  g_autoptr (json_object) extra = json_object_new_object ();
  count_put (json_put_object (extra, "since_closed"), count);
  json_put_time (extra, "closed", dossier->bug->state_since);
  return dossier_plan (dossier, ACTION_COMMENT, "recurrence", NULL, extra, error) != NULL;
}

static gboolean
reopen_plan (Dossier *dossier, const char *payload, GError **error)
{
  /* Whoever closed it after being told that the fix failed has decided. */
  const Action *warning = dossier_settled (dossier, "not-fixed", payload);
  if (dossier->last_seen <= dossier->bug->state_since || (warning != NULL && warning->state == ACTION_DONE))
    return TRUE;

  Action *action = dossier_plan (dossier, ACTION_REOPEN, "reopen", payload, NULL, error);
  if (action != NULL)
    action->edit.reopen = TRUE;
  return action != NULL;
}

gboolean
policy_fix (Dossier *dossier, GError **error)
{
  FixState verdict = dossier->assessment->measurements.fix.state;
  BugState state = dossier->bug->state;
  const char *payload = json_get_string (json_get (dossier->view, "fix"), "payload");
  /* For each fix the verdict moves one way only, from verified to not fixed, so that it cannot flap. */
  gboolean refuted =
      dossier_settled (dossier, "not-fixed", payload) || dossier_settled (dossier, "reopen", payload);

  if (verdict == FIX_STATE_FIXED && !refuted && (state == BUG_OPEN || state == BUG_FIX_MERGED))
    return dossier_plan (dossier, ACTION_VERIFIED, "verified", payload, NULL, error) != NULL;
  if (!dossier_is_current (dossier) || json_get (dossier->view, "ended") != NULL)
    return TRUE;
  if (verdict == FIX_STATE_NOT_FIXED && !refuted && bug_is_open (dossier->bug))
    return dossier_plan (dossier, ACTION_NOT_FIXED, "not-fixed", payload, NULL, error) != NULL;
  if (verdict == FIX_STATE_NOT_FIXED && state == BUG_FIXED)
    return reopen_plan (dossier, payload, error);
  if (verdict == FIX_STATE_NONE && state == BUG_FIXED)
    return recurrence_plan (dossier, error);
  return TRUE;
}
