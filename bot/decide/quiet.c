/* Suggests closing a bug that CI used to see and no longer does. */
#include "bot/decide/policies.h"

#define MIN_EARLIER_MATCHES 3
#define MAX_CHANCE 0.01

gboolean
policy_quiet (Dossier *dossier, GError **error)
{
  const Assessment *assessment = dossier->assessment;
  if (dossier->bug->state != BUG_OPEN || assessment->measurements.fix.state != FIX_STATE_NONE
      || dossier->last_seen == 0
      || dossier->bot->now - dossier->last_seen < dossier->bot->config->policy.quiet_after)
    return TRUE;

  /* Silence counts only if the jobs kept running, so a retired job or a stale source closes nothing. */
  const Tallies *tallies = assessment->tallies;
  int end = tallies_span (tallies).end;
  int split = end;
  while (split > 0 && tallies_step (tallies, split - 1)->time > dossier->last_seen)
    split--;
  const gboolean *jobs = assessment->measurements.in_scope;
  Count before = tallies_count (tallies, &(Selection){ { 0, split }, jobs });
  Count since = tallies_count (tallies, &(Selection){ { split, end }, jobs, .conclusive = TRUE });
  if (before.matched < MIN_EARLIER_MATCHES || fisher_p (before, since) > MAX_CHANCE)
    return TRUE;

  g_autoptr (json_object) extra = json_object_new_object ();
  count_put (json_put_object (extra, "before"), before);
  count_put (json_put_object (extra, "since"), since);
  return dossier_plan (dossier, ACTION_COMMENT, "quiet", NULL, extra, error) != NULL;
}
