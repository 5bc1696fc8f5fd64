/* What the policies want done about one subject, and why. It borrows from the PolicyInput. */
#pragma once

#include "bot/decide/policy_input.h"

/* Why a bug that has had a sighting gets another comment. */
typedef struct
{
  GStrv new_variants;
  gboolean rose, fell;
  gint64 summary_since; /* not 0 when it is only a summary */
} SightingNews;

/* One of the two faults in a bug. */
typedef struct
{
  const Link *example;
  int runs; /* that show it alone */
} SeparateFault;

typedef struct
{
  Topic topic;
  Action *action; /* without its reason and text, which are put into words afterwards */

  /* The grounds that the PolicyInput does not hold, each for the topics named. */
  gboolean evidence_given;     /* sighting, update: another action of the same write quotes it */
  SightingNews news;           /* update */
  SeparateFault faults[2];     /* two-faults */
  int runs_with_both;          /* two-faults */
  DuplicateCandidate original; /* duplicate */
  Ownership ownership;         /* reassign, owner, file */
  gboolean is_revision;        /* impact */
} Decision;

typedef struct
{
  const PolicyInput *input;
  GPtrArray *decisions; /* Decision, in the order in which they were made */
} Plan;

Plan *plan_new (const PolicyInput *input);
void plan_free (Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Plan, plan_free)

/* Adds a decision, and lends it for its edits and grounds. @occasion is as for topic_key (). */
Decision *plan_add (Plan *plan, Topic topic, const char *occasion);

/* The plan's action of @kind, or NULL. The second gives it only if it needs nobody's approval. */
const Action *plan_find (const Plan *plan, ActionKind kind);
const Action *plan_sends (const Plan *plan, ActionKind kind);
