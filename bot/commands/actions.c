/* `actions`: listing, showing, approving, rejecting and undoing. */
#include "bot/views/actions.h"
#include "bot/commands/command.h"
#include "bot/deliver/eligibility.h"
#include "bot/deliver/review.h"
#include "bot/ports/store_actions.h"
#include "bot/stages/deciding/decide.h"
#include "bot/stages/deciding/filed.h"
#include "bot/util/error.h"

static gboolean
parse_states (json_object *names, guint *states, GError **error)
{
  guint asked = 0;
  JSON_FOREACH (name, names)
    {
      const char *text = json_object_get_string (name);
      ActionState state = ACTION_PLANNED;
      if (g_str_equal (text, "waiting"))
        asked |= ACTIONS_WAITING;
      else if (action_state_parse (text, &state, error))
        asked |= ACTION_STATE_BIT (state);
      else
        return FALSE;
    }
  *states = asked != 0 ? asked : *states;
  return TRUE;
}

/* The actions that the options --bug, --kind, --state and --backlog pick, of those that the asker may see. */
static GPtrArray *
select_actions (Bot *bot, json_object *args, guint default_states, GError **error)
{
  ActionFilter filter = { .bug = json_get_int (args, "bug"), .states = default_states };
  ActionKind kind = ACTION_KIND_COUNT;
  if (!parse_states (json_get (args, "state"), &filter.states, error)
      || (json_get (args, "kind") != NULL
          && !action_kind_parse (json_get_string (args, "kind"), &kind, error)))
    return NULL;

  GPtrArray *actions = store_actions_list (bot->store, &filter, error);
  for (guint i = actions != NULL ? actions->len : 0; i-- > 0;)
    {
      const Action *action = actions->pdata[i];
      if ((kind != ACTION_KIND_COUNT && action->kind != kind) || !eligibility_may_show (bot, action)
          || (json_get_bool (args, "backlog") && !eligibility_is_backlog (bot, action)))
        g_ptr_array_remove_index (actions, i);
    }
  return actions;
}

static json_object *
list_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (GPtrArray) actions = select_actions (bot, args, ~ACTION_STATE_BIT (ACTION_WITHDRAWN), error);
  if (actions == NULL)
    return NULL;

  gint64 limit = json_get (args, "limit") != NULL ? json_get_int (args, "limit") : actions->len;
  json_object *result = json_object_new_array ();
  for (guint i = actions->len - MIN (limit, actions->len); i < actions->len; i++)
    json_append (result, action_to_json (actions->pdata[i]));
  return result;
}

static const Param list_params[] = {
  { "bug", PARAM_BUG },
  { "kind", PARAM_TEXT },
  { "state", PARAM_TEXT, PARAM_MANY },
  { "limit", PARAM_COUNT },
  { 0 },
};
const Command command_actions = { "actions", list_run, list_params };

static json_object *
show_run (Bot *bot, json_object *args, GError **error)
{
  return action_view (bot, json_get_int (args, "id"), error);
}

static const Param show_params[] = { { "id", PARAM_COUNT, PARAM_POSITIONAL | PARAM_REQUIRED }, { 0 } };
const Command command_actions_show = { "actions show", show_run, show_params };

/* The ids that were typed, or else those of the waiting actions that the options pick. */
static GArray *
chosen_ids (Bot *bot, json_object *args, GError **error)
{
  gboolean is_typed = json_length (json_get (args, "id")) > 0;
  gboolean is_picked = json_get_bool (args, "all") || json_get_bool (args, "backlog")
                       || json_get (args, "bug") != NULL || json_get (args, "kind") != NULL;
  if (is_typed == is_picked)
    return fail_null_with (error, ERROR_USAGE,
                           "give either action ids, or --bug, --kind, --backlog or --all");

  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (gint64));
  JSON_FOREACH (id, json_get (args, "id"))
    g_array_append_vals (ids, &(gint64){ json_object_get_int64 (id) }, 1);
  if (is_typed)
    return g_steal_pointer (&ids);

  g_autoptr (GPtrArray) actions = select_actions (bot, args, ACTIONS_WAITING, error);
  for (guint i = 0; actions != NULL && i < actions->len; i++)
    g_array_append_val (ids, ((Action *)actions->pdata[i])->id);
  return actions != NULL ? g_steal_pointer (&ids) : NULL;
}

static json_object *
review_run (Bot *bot, json_object *args, json_object *(*review) (Bot *, GArray *, const char *, GError **),
            GError **error)
{
  g_autoptr (GArray) ids = chosen_ids (bot, args, error);
  json_object *actions = ids != NULL ? review (bot, ids, json_get_string (args, "reason"), error) : NULL;
  if (actions == NULL)
    return NULL;

  gboolean ok = TRUE;
  JSON_FOREACH (action, actions)
    ok &= json_get (action, "ok") == NULL || json_get_bool (action, "ok");
  json_object *result = json_object_new_object ();
  json_put_bool (result, "ok", ok);
  json_put (result, "actions", actions);
  return result;
}

static json_object *
approve_run (Bot *bot, json_object *args, GError **error)
{
  /* Options then pick again, from what is left. */
  g_autoptr (GArray) ids = chosen_ids (bot, args, error);
  if (ids == NULL || !decide_recheck (bot, ids, error))
    return NULL;
  return review_run (bot, args, review_approve, error);
}

static json_object *
reject_run (Bot *bot, json_object *args, GError **error)
{
  return review_run (bot, args, review_reject, error);
}

static const Param review_params[] = {
  { "id", PARAM_COUNT, PARAM_POSITIONAL | PARAM_MANY },
  { "bug", PARAM_BUG },
  { "kind", PARAM_TEXT },
  { "backlog", PARAM_FLAG },
  { "all", PARAM_FLAG },
  { "reason", PARAM_TEXT },
  { 0 },
};
const Command command_actions_approve = { "actions approve", approve_run, review_params, COMMAND_WRITES };
const Command command_actions_reject = { "actions reject", reject_run, review_params, COMMAND_WRITES };

static json_object *
undo_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (json_object) undo =
      review_undo (bot, json_get_int (args, "id"), json_get_string (args, "reason"), error);
  return undo != NULL && filed_bugs_release (bot, error) ? g_steal_pointer (&undo) : NULL;
}

static const Param undo_params[] = {
  { "id", PARAM_COUNT, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "reason", PARAM_TEXT },
  { 0 },
};
const Command command_actions_undo = { "actions undo", undo_run, undo_params, COMMAND_WRITES };
