#include "bot/decide/policies.h"

/* In order: a later one may look at what an earlier one planned. */
static const Policy *const BUG_POLICIES[] = {
  &policy_fix,           &policy_duplicate, &policy_sightings,
  &policy_two_faults,    &policy_quiet,     &policy_reassign,
  &policy_questionnaire, &policy_keywords,  NULL,
};
static const Policy *const CLUSTER_POLICIES[] = { &policy_file, NULL };

static const Policy *const *
policies_for (const PolicyInput *input)
{
  return input->bug != NULL ? BUG_POLICIES : CLUSTER_POLICIES;
}

static gboolean
has_a_say (const Policy *policy, const PolicyInput *input)
{
  if (input->bug != NULL && input->bug->restricted)
    return FALSE;
  return !(input->awaits_sources && policy->needs_sources) && policy->applies (input);
}

InputParts
policies_need (const PolicyInput *input)
{
  InputParts parts = 0;
  for (const Policy *const *policy = policies_for (input); *policy != NULL; policy++)
    if (has_a_say (*policy, input))
      parts |= (*policy)->needs;
  return parts;
}

/* A new way of matching is no news, so an upgrade writes nothing by itself. */
static void
leave_to_a_person (Plan *plan)
{
  for (guint i = 0; i < plan->decisions->len; i++)
    ((Decision *)plan->decisions->pdata[i])->action->needs_approval = TRUE;
}

Plan *
policies_decide (const PolicyInput *input)
{
  Plan *plan = plan_new (input);
  for (const Policy *const *policy = policies_for (input); *policy != NULL; policy++)
    if (has_a_say (*policy, input))
      {
        (*policy)->decide (input, plan);
        if (input->only_rejudged)
          leave_to_a_person (plan);
      }
  return plan;
}
