/* Answers the impact questionnaire on a suspected upgrade blocker, and asks once for what CI cannot know. */
#include "bot/decide/blocker_stage.h"
#include "bot/decide/policies.h"
#include "bot/decide/told.h"

#define MIN_PAUSE (3 * DAY)

static void
statement_plan (const PolicyInput *input, Plan *plan)
{
  const Action *previous = input_settled (input, TOPIC_IMPACT, NULL);
  if (previous != NULL
      && (input->now - action_time (previous) < MIN_PAUSE || told_this_statement (previous, input)))
    return;

  g_autofree char *occasion = occasion_after (previous);
  Decision *decision = plan_add (plan, TOPIC_IMPACT, occasion);
  decision->is_revision = previous != NULL;
  told_note_statement (decision->action, input);
}

static gboolean
was_asked (const Bug *bug)
{
  for (guint i = 0; i < bug->history->len; i++)
    {
      const BugChange *change = bug->history->pdata[i];
      if (change->field == BUG_FIELD_NEEDINFO && change->by_bot)
        return TRUE;
    }
  return FALSE;
}

static void
question_plan (const PolicyInput *input, Plan *plan)
{
  const Bug *bug = input->bug;
  if (input->open_questions == 0 || blocker_stage (bug, &input->config->tracker.keywords) >= STAGE_PROPOSED
      || *bug->assignee == '\0' || was_asked (bug) || !questionnaire_statement (input, plan))
    return;

  /* After a move, the new assignee is the one to ask, and is known only then. */
  if (!plan_sends (plan, ACTION_REASSIGN) && !plan_sends (plan, ACTION_DUPLICATE))
    plan_add (plan, TOPIC_NEEDINFO, NULL)->action->edit.needinfo = g_strdup (bug->assignee);
}

const Action *
questionnaire_statement (const PolicyInput *input, const Plan *plan)
{
  if (plan_sends (plan, ACTION_IMPACT) != NULL)
    return plan_sends (plan, ACTION_IMPACT);
  const Action *previous = input_settled (input, TOPIC_IMPACT, NULL);
  return previous != NULL && previous->state == ACTION_DONE ? previous : NULL;
}

static gboolean
applies (const PolicyInput *input)
{
  return blocker_stage (input->bug, &input->config->tracker.keywords) != STAGE_NONE
         && bug_is_open (input->bug) && input->total.matched > 0;
}

static void
decide (const PolicyInput *input, Plan *plan)
{
  statement_plan (input, plan);
  question_plan (input, plan);
}

const Policy policy_questionnaire = { applies, decide, INPUT_STATEMENT, .needs_sources = TRUE };
