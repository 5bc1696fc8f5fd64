#include "bot/decide/plan.h"

static void
decision_free (gpointer data)
{
  Decision *decision = data;
  g_clear_pointer (&decision->action, action_free);
  g_strfreev (decision->news.new_variants);
  g_free (decision);
}

Plan *
plan_new (const PolicyInput *input)
{
  Plan *plan = g_new (Plan, 1);
  *plan = (Plan){ input, g_ptr_array_new_with_free_func (decision_free) };
  return plan;
}

void
plan_free (Plan *plan)
{
  g_ptr_array_unref (plan->decisions);
  g_free (plan);
}

Decision *
plan_add (Plan *plan, Topic topic, const char *occasion)
{
  Subject subject = plan->input->subject;
  g_autofree char *key = topic_key (topic, subject, occasion);
  Decision *decision = g_new (Decision, 1);
  *decision = (Decision){ topic, action_new (topic_kind (topic), subject.bug, key) };
  decision->action->cluster = g_strdup (subject.cluster);
  g_ptr_array_add (plan->decisions, decision);
  return decision;
}

const Action *
plan_find (const Plan *plan, ActionKind kind)
{
  for (guint i = 0; i < plan->decisions->len; i++)
    {
      const Decision *decision = plan->decisions->pdata[i];
      if (decision->action->kind == kind)
        return decision->action;
    }
  return NULL;
}

const Action *
plan_sends (const Plan *plan, ActionKind kind)
{
  const Action *action = plan_find (plan, kind);
  gboolean automatic = plan->input->config->actions.autonomy[kind] == AUTONOMY_AUTO;
  return action != NULL && automatic && !action->needs_approval ? action : NULL;
}
