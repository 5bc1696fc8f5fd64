/* Says whether a fix worked, and reopens a bug whose fix did not. */
#include "bot/decide/policies.h"

#define RECURRENCE_RUNS 3

static void
reopen_plan (const PolicyInput *input, Plan *plan)
{
  /* Whoever closed it after being told that the fix failed has decided. */
  const Action *warning = input_settled (input, TOPIC_NOT_FIXED, input->fix_payload);
  if (input->last_seen > input->bug->state_since && (warning == NULL || warning->state != ACTION_DONE))
    plan_add (plan, TOPIC_REOPEN, input->fix_payload)->action->edit.reopen = TRUE;
}

static gboolean
applies (const PolicyInput *input)
{
  return input->fix == FIX_STATE_FIXED || (input_is_current (input) && !input->has_ended);
}

static void
decide (const PolicyInput *input, Plan *plan)
{
  BugState state = input->bug->state;
  /* Each fix goes one way only, from verified to not fixed, so that it cannot flap. */
  gboolean refuted = input_settled (input, TOPIC_NOT_FIXED, input->fix_payload)
                     || input_settled (input, TOPIC_REOPEN, input->fix_payload);

  if (input->fix == FIX_STATE_FIXED && !refuted && (state == BUG_OPEN || state == BUG_FIX_MERGED))
    plan_add (plan, TOPIC_VERIFIED, input->fix_payload);
  else if (input->fix == FIX_STATE_NOT_FIXED && !refuted && bug_is_open (input->bug))
    plan_add (plan, TOPIC_NOT_FIXED, input->fix_payload);
  else if (input->fix == FIX_STATE_NOT_FIXED && state == BUG_FIXED)
    reopen_plan (input, plan);
  /* With no fix to follow, nobody can say that these payloads hold one. So this only tells. */
  else if (input->fix == FIX_STATE_NONE && state == BUG_FIXED
           && input->after_closing.matched >= RECURRENCE_RUNS)
    plan_add (plan, TOPIC_RECURRENCE, NULL);
}

const Policy policy_fix = { applies, decide, .needs_sources = TRUE };
