/* Moves a bug to the component that owns its cause, unless people have had their say. */
#include "bot/decide/policies.h"

#define MIN_RUNS 3
#define MIN_CLUES 2
#define PASSED_AROUND 2

typedef struct
{
  int by_people;
  gboolean by_bot;
  gboolean has_been_there;
} Moves;

static Moves
moves_count (const Bug *bug, const char *target)
{
  Moves moves = { 0 };
  for (guint i = 0; i < bug->history->len; i++)
    {
      const BugChange *change = bug->history->pdata[i];
      if (change->field != BUG_FIELD_COMPONENT)
        continue;
      moves.by_people += !change->by_bot;
      moves.by_bot |= change->by_bot;
      moves.has_been_there |= g_ascii_strcasecmp (change->removed, target) == 0;
    }
  return moves;
}

static gboolean
applies (const PolicyInput *input)
{
  BugState state = input->bug->state;
  gboolean needs_work = (state == BUG_OPEN && input->fix != FIX_STATE_FIXED)
                        || (state == BUG_FIX_MERGED && input->fix == FIX_STATE_NOT_FIXED);
  return needs_work && input->links->len >= MIN_RUNS && input_is_current (input)
         && !input_settled (input, TOPIC_REASSIGN, NULL) && !input_settled (input, TOPIC_OWNER, NULL);
}

static void
decide (const PolicyInput *input, Plan *plan)
{
  const Bug *bug = input->bug;
  Ownership ownership = ownership_weigh (&input->owner_evidence, OWNER_OF_FILED_BUG);
  if (plan_find (plan, ACTION_DUPLICATE) || ownership.clues < MIN_CLUES
      || g_ascii_strcasecmp (ownership.owner, bug->component) == 0)
    return;

  Moves moves = moves_count (bug, ownership.owner);
  if (moves.by_bot)
    return;
  if (moves.has_been_there || moves.by_people >= PASSED_AROUND)
    {
      plan_add (plan, TOPIC_OWNER, NULL)->ownership = ownership;
      return;
    }

  Decision *decision = plan_add (plan, TOPIC_REASSIGN, NULL);
  decision->ownership = ownership;
  decision->action->edit.component = g_strdup (ownership.owner);
  decision->action->watched = WATCH (BUG_FIELD_ASSIGNEE);
  /* A person decides when one chose the present component or tried a fix there, or when it takes a lead. */
  int firm_clues = ownership.clues - ownership.agrees[OWNER_CLUE_LEAD];
  decision->action->needs_approval = moves.by_people > 0 || bug->state != BUG_OPEN || firm_clues < MIN_CLUES;
}

const Policy policy_reassign = { applies, decide, INPUT_OWNER_EVIDENCE, .needs_sources = TRUE };
