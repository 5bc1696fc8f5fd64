/* Answers the impact questionnaire on a suspected upgrade blocker, and asks once for what CI cannot know. */
#include "bot/decide/blocker_stage.h"
#include "bot/decide/policies.h"
#include "bot/facts/impact.h"
#include "bot/util/clock.h"

#define MIN_PAUSE (3 * DAY)

static gboolean
statement_plan (Dossier *dossier, json_object *facts, const Action *previous, GError **error)
{
  g_autofree char *statement = impact_render (dossier->bot, facts, error);
  if (statement == NULL)
    return FALSE;

  json_put_string (facts, "statement", statement);
  json_put_bool (facts, "revised", previous != NULL);
  g_autofree char *occasion = occasion_after (previous);
  Action *action = dossier_plan (dossier, ACTION_IMPACT, "impact", occasion, facts, error);
  if (action == NULL)
    return FALSE;

  action->facts = json_object_new_object ();
  json_put_string (action->facts, "fingerprint", json_get_string (facts, "fingerprint"));
  json_put_bool (action->facts, "complete", json_length (json_get (facts, "questions")) == 0);
  return TRUE;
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

gboolean
policy_questionnaire (Dossier *dossier, GError **error)
{
  const Bug *bug = dossier->bug;
  BlockerStage stage = blocker_stage (bug, &dossier->bot->config->tracker.keywords);
  if (stage == STAGE_NONE || !bug_is_open (bug) || dossier->assessment->measurements.total.matched == 0)
    return TRUE;

  g_autoptr (json_object) facts = impact_facts (dossier->bot, dossier->assessment, error);
  if (facts == NULL)
    return FALSE;

  const Action *previous = dossier_settled (dossier, "impact", NULL);
  gboolean due = previous == NULL
                 || (dossier->bot->now - action_time (previous) >= MIN_PAUSE
                     && g_strcmp0 (json_get_string (previous->facts, "fingerprint"),
                                   json_get_string (facts, "fingerprint"))
                            != 0);
  if (due && !statement_plan (dossier, facts, previous, error))
    return FALSE;

  if (json_length (json_get (facts, "questions")) == 0 || stage >= STAGE_PROPOSED || *bug->assignee == '\0'
      || was_asked (bug) || !questionnaire_statement (dossier))
    return TRUE;

  /* After a move, the new assignee is the one to ask, and is known only then. */
  if (dossier_sends (dossier, ACTION_REASSIGN) || dossier_sends (dossier, ACTION_DUPLICATE))
    return TRUE;
  Action *action = dossier_plan (dossier, ACTION_NEEDINFO, "needinfo", NULL, facts, error);
  if (action != NULL)
    action->edit.needinfo = g_strdup (bug->assignee);
  return action != NULL;
}

const Action *
questionnaire_statement (const Dossier *dossier)
{
  if (dossier_sends (dossier, ACTION_IMPACT) != NULL)
    return dossier_sends (dossier, ACTION_IMPACT);
  const Action *previous = dossier_settled (dossier, "impact", NULL);
  return previous != NULL && previous->state == ACTION_DONE ? previous : NULL;
}
