#include "bot/views/actions.h"

#include "bot/deliver/eligibility.h"
#include "bot/deliver/message.h"
#include "bot/deliver/review.h"
#include "bot/ports/store_actions.h"
#include "bot/ports/store_audit.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_overview.h"
#include "bot/util/error.h"

const char *const states_to_decide[] = { "proposed", "held", "failed", NULL };

static gboolean
put_reopen_status (Bot *bot, const Action *action, json_object *view, GError **error)
{
  if (!action->edit.reopen)
    return TRUE;
  g_autoptr (Site) site = store_site_get (bot->store, error);
  json_put_string (view, "reopen_status", site_reopen_status (site) ?: bot->config->tracker.reopen_status);
  return site != NULL;
}

static gboolean
put_stopper (Bot *bot, const Action *action, json_object *view, GError **error)
{
  if (action->state != ACTION_REJECTED && action->state != ACTION_UNDONE)
    return TRUE;
  g_autoptr (json_object) rows = store_action_stopper (bot->store, action->id, error);
  json_merge (view, json_at (rows, 0));
  return rows != NULL;
}

json_object *
action_view (Bot *bot, gint64 id, GError **error)
{
  g_autoptr (Action) action = eligibility_get_action (bot, id, error);
  if (action == NULL)
    return NULL;

  g_autoptr (Bug) bug = NULL;
  if (!eligibility_find_bug (bot, action->bug, &bug, error))
    return NULL;

  g_autoptr (GPtrArray) alone = g_ptr_array_new ();
  g_ptr_array_add (alone, action);
  g_autofree char *comment = message_compose (alone);
  g_autoptr (json_object) result = action_to_json (action);
  json_put_string (result, "summary", bug != NULL ? bug->summary : NULL);
  json_put_string (result, "comment", comment);
  json_put_bool (result, "waiting", action_is_waiting (action));
  json_put (result, "before", json_object_get (action->before));
  if (!put_reopen_status (bot, action, result, error) || !put_stopper (bot, action, result, error))
    return NULL;
  return g_steal_pointer (&result);
}

/* One that touches a restricted bug is not found, and is left out. */
static gboolean
preview_append (Bot *bot, json_object *previews, gint64 id, GError **error)
{
  g_autoptr (GError) problem = NULL;
  json_object *preview = action_view (bot, id, &problem);
  if (preview != NULL)
    json_append (previews, preview);
  if (preview != NULL || error_is (problem, ERROR_NOT_FOUND))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&problem));
  return FALSE;
}

json_object *
actions_view (Bot *bot, const char *const *states, gint64 before, gsize limit, GError **error)
{
  g_autoptr (json_object) names = json_object_new_array (), previews = json_object_new_array ();
  for (; *states != NULL; states++)
    json_append_string (names, *states);

  for (gboolean more = TRUE; more && json_length (previews) < limit;)
    {
      gsize wanted = limit - json_length (previews);
      g_autoptr (GArray) ids = store_action_ids (bot->store, names, before, (int)wanted, error);
      if (ids == NULL)
        return NULL;
      for (guint i = 0; i < ids->len; i++)
        {
          before = g_array_index (ids, gint64, i);
          if (!preview_append (bot, previews, before, error))
            return NULL;
        }
      more = ids->len == wanted;
    }
  return g_steal_pointer (&previews);
}

json_object *
cluster_actions_view (Bot *bot, const char *cluster, GError **error)
{
  ActionFilter filter = { .cluster = cluster, .states = ~ACTION_STATE_BIT (ACTION_WITHDRAWN) };
  g_autoptr (GPtrArray) actions = store_actions_list (bot->store, &filter, error);
  if (actions == NULL)
    return NULL;
  g_autoptr (json_object) previews = json_object_new_array ();
  for (guint i = actions->len; i-- > 0;)
    if (!preview_append (bot, previews, ((const Action *)actions->pdata[i])->id, error))
      return NULL;
  return g_steal_pointer (&previews);
}

json_object *
audit_view (Bot *bot, BugId bug, gint64 since, gint64 limit, GError **error)
{
  json_object *entries = store_audit_list (bot->store, bug, since, limit, error);
  for (gsize i = json_length (entries); i-- > 0;)
    {
      gint64 id = json_get_int (json_at (entries, i), "action");
      if (id == 0)
        continue;
      g_autoptr (Action) action = eligibility_get_action (bot, id, NULL);
      if (action == NULL)
        json_object_array_del_idx (entries, i, 1);
    }
  return entries;
}
