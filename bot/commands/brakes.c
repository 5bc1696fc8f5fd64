/* `mute`, `pause` and `resume`: telling the bot to keep quiet. */
#include "bot/commands/command.h"
#include "bot/ports/store_actions.h"
#include "bot/ports/store_audit.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_control.h"
#include "bot/util/error.h"

static gboolean
audit (Bot *bot, const char *event, json_object *args, json_object *details, GError **error)
{
  AuditEntry entry = { bot->now,
                       bot->actor,
                       event,
                       json_get_int (args, "bug"),
                       .reason = json_get_string (args, "reason"),
                       .details = details };
  return store_audit_add (bot->store, &entry, error);
}

static gboolean
withdraw_unprompted (Bot *bot, BugId bug, GError **error)
{
  ActionFilter filter = { .bug = bug, .states = ACTIONS_WAITING };
  g_autoptr (GPtrArray) waiting = store_actions_list (bot->store, &filter, error);
  for (guint i = 0; waiting != NULL && i < waiting->len; i++)
    {
      Action *action = waiting->pdata[i];
      action_set_state (action, ACTION_WITHDRAWN, "the bug is muted");
      if (action->requested_by == NULL && !store_actions_put (bot->store, action, error))
        return FALSE;
    }
  return waiting != NULL;
}

static json_object *
mute_run (Bot *bot, json_object *args, GError **error)
{
  BugId id = json_get_int (args, "bug");
  gboolean lifts = json_get_bool (args, "off");
  gint64 until = json_get (args, "for") != NULL ? bot->now + json_get_int (args, "for") : 0;
  if (lifts && until != 0)
    return fail_null_with (error, ERROR_USAGE, "give either --for or --off");

  g_autoptr (json_object) result = json_object_new_object ();
  json_put_int (result, "bug", id);
  json_put_bool (result, "muted", !lifts);
  json_put_time (result, "until", until);
  g_autoptr (Bug) bug = store_bugs_get (bot->store, id, BUG_FIELDS_ONLY, error);
  g_autoptr (Transaction) transaction = bug != NULL ? store_begin (bot->store, error) : NULL;
  gboolean ok =
      transaction != NULL
      && (lifts ? store_mute_lift (bot->store, id, error)
                : store_mute_set (bot->store, id, until, error) && withdraw_unprompted (bot, id, error))
      && audit (bot, lifts ? "unmute" : "mute", args, result, error) && store_commit (transaction, error);
  return ok ? g_steal_pointer (&result) : NULL;
}

static const Param mute_params[] = {
  { "bug", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "for", PARAM_DURATION },
  { "off", PARAM_FLAG },
  { "reason", PARAM_TEXT },
  { 0 },
};
const Command command_mute = { "mute", mute_run, mute_params, COMMAND_WRITES };

static json_object *
pause_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  gboolean ok = transaction != NULL
                && store_brake_set (bot->store, BRAKE_PAUSE, bot->now, bot->actor,
                                    json_get_string (args, "reason"), error)
                && audit (bot, "pause", args, NULL, error) && store_commit (transaction, error);
  return ok ? store_control_status (bot->store, bot->now, error) : NULL;
}

static const Param pause_params[] = { { "reason", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REST }, { 0 } };
const Command command_pause = { "pause", pause_run, pause_params, COMMAND_WRITES };

static gboolean
accept_flood (Bot *bot, json_object *args, GError **error)
{
  ActionFilter filter = { .states = ACTION_STATE_BIT (ACTION_HELD) };
  g_autoptr (GPtrArray) held = store_actions_list (bot->store, &filter, error);
  for (guint i = 0; held != NULL && i < held->len; i++)
    {
      Action *action = held->pdata[i];
      action->vetted = TRUE;
      action_set_state (action, ACTION_PLANNED, NULL);
      if (!store_actions_put (bot->store, action, error))
        return FALSE;
    }
  return held != NULL && store_brake_lift (bot->store, BRAKE_ALARM, error)
         && audit (bot, "accept-flood", args, NULL, error);
}

static json_object *
resume_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  gboolean ok = transaction != NULL && store_brake_lift (bot->store, BRAKE_PAUSE, error)
                && audit (bot, "resume", args, NULL, error)
                && (!json_get_bool (args, "accept_flood") || accept_flood (bot, args, error))
                && store_commit (transaction, error);
  return ok ? store_control_status (bot->store, bot->now, error) : NULL;
}

static const Param resume_params[] = {
  { "reason", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REST },
  { "accept_flood", PARAM_FLAG },
  { 0 },
};
const Command command_resume = { "resume", resume_run, resume_params, COMMAND_WRITES };
