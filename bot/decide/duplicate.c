/* Two open bugs on the same runs are one fault. */
#include "bot/decide/policies.h"

#include <math.h>

#define MIN_SHARED_RUNS 5
#define MIN_SHARED_FRACTION 0.8
/* Two faults that each hit nearly every run share their runs by chance, so other runs must exist too. */
#define MAX_RATE_FOR_AUTO 0.9

static gboolean
outranks (const DuplicateCandidate *a, const DuplicateCandidate *b)
{
  if (a->names_cause != b->names_cause)
    return a->names_cause;
  return a->bug->created != b->bug->created ? a->bug->created < b->bug->created : a->bug->id < b->bug->id;
}

static gboolean
was_reopened_by_a_person (const Bug *bug)
{
  for (guint i = 0; i < bug->history->len; i++)
    {
      const BugChange *change = bug->history->pdata[i];
      if (change->field == BUG_FIELD_RESOLUTION && !change->by_bot && *change->added == '\0')
        return TRUE;
    }
  return FALSE;
}

static gboolean
may_be_original (const Bug *other, const Bug *bug)
{
  gboolean other_release = *bug->target_release != '\0' && *other->target_release != '\0'
                           && !g_str_equal (bug->target_release, other->target_release);
  return bug_is_open (other) && !other->restricted && !other->opted_out && !bug_is_related (bug, other)
         && !other_release;
}

int
duplicate_min_shared (int runs)
{
  return MAX (MIN_SHARED_RUNS, (int)ceil (MIN_SHARED_FRACTION * runs));
}

static gboolean
applies (const PolicyInput *input)
{
  return input->bug->state == BUG_OPEN && input->fix == FIX_STATE_NONE
         && !was_reopened_by_a_person (input->bug) && !input_settled (input, TOPIC_DUPLICATE, NULL);
}

static void
decide (const PolicyInput *input, Plan *plan)
{
  const DuplicateCandidate *best = &input->own;
  for (guint i = 0; i < input->rivals->len; i++)
    {
      const DuplicateCandidate *rival = &g_array_index (input->rivals, DuplicateCandidate, i);
      if (rival->shared >= duplicate_min_shared (MAX (input->own.runs, rival->runs))
          && may_be_original (rival->bug, input->bug) && outranks (rival, best))
        best = rival;
    }
  if (best == &input->own)
    return;

  Decision *decision = plan_add (plan, TOPIC_DUPLICATE, NULL);
  decision->original = *best;
  Action *action = decision->action;
  action->edit.dupe_of = best->bug->id;
  g_array_append_val (action->mentions, best->bug->id);
  const char *blocker = input->config->tracker.keywords.blocker;
  gboolean loses_keyword = bug_has_keyword (input->bug, blocker) && !bug_has_keyword (best->bug, blocker);
  action->needs_approval = loses_keyword || count_rate (input->rate) > MAX_RATE_FOR_AUTO;
}

const Policy policy_duplicate = { applies, decide, INPUT_CONTENDERS, .needs_sources = TRUE };
