/* The policies: pure functions from a PolicyInput to a Plan. docs/actions.md gives their conditions.
 *
 *   InputParts parts = policies_need (&input);
 *   ... load those parts into input ...
 *   g_autoptr (Plan) plan = policies_decide (&input);
 */
#pragma once

#include "bot/decide/plan.h"

InputParts policies_need (const PolicyInput *input);
Plan *policies_decide (const PolicyInput *input);

typedef struct
{
  gboolean (*applies) (const PolicyInput *input); /* reads none of the InputParts */
  void (*decide) (const PolicyInput *input, Plan *plan);
  InputParts needs;
  gboolean needs_sources; /* it goes by onsets, suspects or fixes */
} Policy;

/* For a bug. */
extern const Policy policy_fix, policy_duplicate, policy_sightings, policy_two_faults, policy_quiet,
    policy_reassign, policy_questionnaire, policy_keywords;

/* For a cluster. */
extern const Policy policy_file;

/* Plans a bug for the cluster, however young it is, from the parts that policy_file needs. @component may be
 * NULL. FALSE when the evidence names none either. */
gboolean filing_plan (const PolicyInput *input, const char *component, Plan *plan);

/* A bug that shares fewer of the subject's @runs is no rival. */
int duplicate_min_shared (int runs);

/* If regbot has been silent on the bug for long enough to sum up, since when; else 0. */
gint64 summary_due_since (const PolicyInput *input);

/* The impact statement that is on the bug, or will be with this pass's write; or NULL. */
const Action *questionnaire_statement (const PolicyInput *input, const Plan *plan);
