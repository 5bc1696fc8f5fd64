#include "bot/deliver/review.h"

#include "bot/collect/bugs.h"
#include "bot/deliver/deliver.h"
#include "bot/deliver/edit.h"
#include "bot/deliver/eligibility.h"
#include "bot/deliver/message.h"
#include "bot/deliver/outbox.h"
#include "bot/util/error.h"

static gboolean
refuse_state (const Action *action, const char *verb, GError **error)
{
  if (g_str_equal (action_state_name (action->state), verb))
    return fail (error, "action %" G_GINT64_FORMAT " is already %s", action->id, verb);
  return fail (error, "action %" G_GINT64_FORMAT " is %s, so it cannot be %s%s%s", action->id,
               action_state_name (action->state), verb, action->note != NULL ? ": " : "", action->note ?: "");
}

static gboolean
approve (Bot *bot, Action *action, GError **error)
{
  if (!action_is_waiting (action) && action->state != ACTION_FAILED)
    return refuse_state (action, "approved", error);
  if (action->from_replay != bot->is_replay)
    return fail (error, "action %" G_GINT64_FORMAT " %s", action->id,
                 bot->is_replay ? "is a real one, and a replay sends nothing; leave out --now"
                                : "was planned in a replay; `regbot sync` plans what holds today");
  g_free (action->approved_by);
  action->approved_by = g_strdup (bot->actor);
  action->attempts = action->sent = action->write = 0;
  action_set_state (action, ACTION_APPROVED, NULL);
  return TRUE;
}

/* One whose outcome is unknown can be given up, but not while a sender may be at work on it. */
static gboolean
reject (Action *action, gboolean holds_send_lock, const char *reason, GError **error)
{
  if ((action->state == ACTION_SENDING && !holds_send_lock) || action->state == ACTION_DONE
      || action->state == ACTION_UNDONE)
    return refuse_state (action, "rejected", error);
  action_set_state (action, ACTION_REJECTED, reason);
  return TRUE;
}

static json_object *
decide (Bot *bot, GArray *ids, gboolean approves, gboolean holds_send_lock, const char *reason,
        GError **error)
{
  g_autoptr (json_object) decided = json_object_new_array ();
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  for (guint i = 0; transaction != NULL && i < ids->len; i++)
    {
      g_autoptr (Action) action = eligibility_get_action (bot, g_array_index (ids, gint64, i), error);
      if (action == NULL
          || !(approves ? approve (bot, action, error) : reject (action, holds_send_lock, reason, error))
          || !store_actions_put (bot->store, action, error)
          || !outbox_audit (bot, action, bot->actor, approves ? "approve" : "reject", reason, error))
        return NULL;
      json_append (decided, action_to_json (action));
    }
  return transaction != NULL && store_commit (transaction, error) ? g_steal_pointer (&decided) : NULL;
}

json_object *
review_approve (Bot *bot, GArray *ids, const char *reason, GError **error)
{
  g_autoptr (json_object) approved = decide (bot, ids, TRUE, FALSE, reason, error);
  return approved != NULL ? deliver_now (bot, ids, error) : NULL;
}

json_object *
review_reject (Bot *bot, GArray *ids, const char *reason, GError **error)
{
  gboolean any_sending = FALSE;
  for (guint i = 0; i < ids->len; i++)
    {
      g_autoptr (Action) action = eligibility_get_action (bot, g_array_index (ids, gint64, i), error);
      if (action == NULL)
        return NULL;
      any_sending |= action->state == ACTION_SENDING;
    }
  g_autoptr (SendLock) lock = any_sending ? deliver_wait_for_lock (bot, error) : NULL;
  if (any_sending && lock == NULL)
    return NULL;
  return decide (bot, ids, FALSE, any_sending, reason, error);
}

static gboolean
has_been_worked_on (const Bug *bug)
{
  for (guint i = 0; i < bug->comments->len; i++)
    if (!((const BugComment *)bug->comments->pdata[i])->by_bot)
      return TRUE;
  return bug->history->len > 0;
}

/* What differs from how @action left the bug, or NULL. The bot's account also makes people's changes. */
static const char *
find_later_change (const Action *action, const Bug *bug, Site *site)
{
  const BugEdit *edit = &action->edit;
  const char *status = edit->reopen ? site_reopen_status (site) : edit->status;
  if (action->kind == ACTION_FILE)
    return has_been_worked_on (bug) ? "content" : NULL;
  if (edit->component != NULL && !g_str_equal (edit->component, bug->component))
    return bug_field_name (BUG_FIELD_COMPONENT);
  if ((status != NULL && !g_str_equal (status, bug->status))
      || (edit->dupe_of && edit->dupe_of != bug->dupe_of))
    return bug_field_name (BUG_FIELD_STATUS);
  return edit_find_change_by_people (action, bug);
}

static gboolean
check_no_undo_waits (Bot *bot, const Action *action, GError **error)
{
  ActionFilter filter = { .bug = action->bug ?: action->filed,
                          .states = ACTIONS_WAITING | ACTION_STATE_BIT (ACTION_SENDING) };
  g_autoptr (GPtrArray) open = store_actions_list (bot->store, &filter, error);
  for (guint i = 0; open != NULL && i < open->len; i++)
    {
      const Action *other = open->pdata[i];
      if (other->undoes == action->id && (bot->is_replay || !other->from_replay))
        return fail (error, "action %" G_GINT64_FORMAT " is already undoing it", other->id);
    }
  return open != NULL;
}

static gboolean
describe_undo (Bot *bot, Action *undo, const Action *action, const Bug *bug, const char *reason,
               GError **error)
{
  const BugComment *comment = message_find (action, bug);
  g_autoptr (json_object) view = json_object_new_object ();
  json_put_string (view, "actor", bot->actor);
  json_put_string (view, "reason", reason);
  json_put_int (view, "id", action->id);
  json_put_string (view, "kind", action_kind_name (action->kind));
  json_put_int (view, "comment", comment != NULL ? comment->number : 0);
  json_put_bool (view, "changes_fields", !bug_edit_is_empty (&undo->edit));
  return outbox_describe (bot, undo, view, error);
}

json_object *
review_undo (Bot *bot, gint64 id, const char *reason, GError **error)
{
  g_autoptr (Action) action = eligibility_get_action (bot, id, error);
  if (action == NULL || (action->state != ACTION_DONE && !refuse_state (action, "undone", error))
      || !check_no_undo_waits (bot, action, error))
    return NULL;
  if (action->kind == ACTION_UNDO)
    return fail_null (error, "action %" G_GINT64_FORMAT " is itself an undo; ask for the change anew", id);
  if (action->bug == 0 && action->filed == 0)
    return fail_null (error, "the bug that action %" G_GINT64_FORMAT " filed is hidden from regbot", id);
  g_autoptr (Bug) bug = mirror_read_bug (bot, action->bug ?: action->filed, error);
  g_autoptr (Site) site = bug != NULL ? store_site_get (bot->store, error) : NULL;
  if (site == NULL)
    return NULL;
  const char *changed = find_later_change (action, bug, site);
  if (changed != NULL)
    return fail_null (error,
                      "the %s of bug %" G_GINT64_FORMAT " has changed since, so regbot leaves it as it is",
                      changed, bug->id);

  g_autoptr (Action) undo = action_new (ACTION_UNDO, bug->id, NULL);
  undo->undoes = action->id;
  edit_reverse (action, bug, site, &undo->edit);
  return describe_undo (bot, undo, action, bug, reason, error) ? outbox_request (bot, undo, error) : NULL;
}
