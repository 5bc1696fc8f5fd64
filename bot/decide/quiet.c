/* Suggests closing a bug that CI used to see and no longer does. */
#include "bot/decide/policies.h"

#define MIN_EARLIER_MATCHES 3
#define MAX_CHANCE 0.01

static gboolean
applies (const PolicyInput *input)
{
  return input->bug->state == BUG_OPEN && input->fix == FIX_STATE_NONE && input->last_seen != 0
         && input->now - input->last_seen >= input->config->policy.quiet_after;
}

/* Silence counts only if the jobs kept running, so a retired job or a stale source closes nothing. */
static void
decide (const PolicyInput *input, Plan *plan)
{
  if (input->until_last_seen.matched >= MIN_EARLIER_MATCHES
      && fisher_p (input->until_last_seen, input->since_last_seen) <= MAX_CHANCE)
    plan_add (plan, TOPIC_QUIET, NULL);
}

const Policy policy_quiet = { applies, decide, .needs_sources = TRUE };
