#include "bot/decide/policy_input.h"

#define CURRENT_FOR (2 * WEEK)

static gboolean
is_over (const Action *action)
{
  return !action_is_waiting (action) && action->state != ACTION_DROPPED && action->state != ACTION_WITHDRAWN;
}

const Action *
input_settled (const PolicyInput *input, Topic topic, const char *occasion)
{
  g_autofree char *key = topic_key (topic, input->subject, occasion);
  for (guint i = input->past->len; i > 0; i--)
    {
      const Action *action = input->past->pdata[i - 1];
      if (!is_over (action) || action->key == NULL)
        continue;
      if (occasion != NULL ? g_str_equal (action->key, key) : g_str_has_prefix (action->key, key))
        return action;
    }
  return NULL;
}

gboolean
input_is_current (const PolicyInput *input)
{
  return input->last_seen > input->now - CURRENT_FOR;
}

gint64
action_time (const Action *action)
{
  return action->sent != 0 ? action->sent : action->planned;
}
