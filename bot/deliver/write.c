/* One write, exactly once: record the intent, send it with a marker, record the result. When the result is
 * lost, the marker in the bug tells what happened. */
#include "bot/collect/bugs.h"
#include "bot/deliver/deliver.h"
#include "bot/deliver/edit.h"
#include "bot/deliver/eligibility.h"
#include "bot/deliver/message.h"
#include "bot/deliver/outbox.h"
#include "bot/ports/store_control.h"
#include "bot/util/error.h"

#define MAX_LOST_WRITES 5

typedef struct
{
  Bug *bug;           /* as just read, or NULL for a new one */
  BugId filed;        /* for a new one that turns out to exist */
  gboolean is_hidden; /* it exists, but regbot may not see it */
  GPtrArray *actions; /* those that go out */
  BugEdit edit;
} Write;

static void
write_clear (Write *write)
{
  g_clear_pointer (&write->bug, bug_free);
  g_ptr_array_unref (write->actions);
  bug_edit_clear (&write->edit);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Write, write_clear)

static Write
write_new (void)
{
  return (Write){ .actions = g_ptr_array_new_with_free_func ((GDestroyNotify)action_free) };
}

static gboolean
read_target (DeliveryPass *delivery, const Action *action, Write *write, GError **error)
{
  if (action->kind != ACTION_FILE)
    return (write->bug = mirror_refresh_bug (delivery->bot, delivery->tracker, action->bug, error)) != NULL;
  g_autofree char *token = message_token (action);
  return delivery->tracker->find_filed (delivery->tracker, token, &write->filed, &write->is_hidden, error);
}

static gboolean
has_arrived (const Action *action, const Write *write)
{
  return write->bug != NULL ? message_find (action, write->bug) != NULL
                            : write->filed != 0 || write->is_hidden;
}

static gboolean
mark_undone (Bot *bot, gint64 id, GError **error)
{
  g_autoptr (Action) undone = store_actions_get (bot->store, id, error);
  if (undone == NULL)
    return FALSE;
  action_set_state (undone, ACTION_UNDONE, NULL);
  return store_actions_put (bot->store, undone, error);
}

static gboolean
conclude (Bot *bot, Action *action, ActionState state, const char *note, GError **error)
{
  const char *actor = action->approved_by ?: action->requested_by ?: BOT_ACTOR;
  const char *event = state == ACTION_DONE ? "write" : state == ACTION_FAILED ? "failure" : "drop";
  action_set_state (action, state, note);
  return store_actions_put (bot->store, action, error)
         && outbox_audit (bot, action, actor, event, action->reason, error)
         && (state != ACTION_DONE || action->undoes == 0 || mark_undone (bot, action->undoes, error));
}

static gboolean
wait_again (Bot *bot, Action *action, const char *note, GError **error)
{
  eligibility_assign_state (bot, action);
  action_set_state (action, action->state, note);
  action->sent = action->write = 0;
  return store_actions_put (bot->store, action, error);
}

static gboolean
record_settled (DeliveryPass *delivery, Action *action, const Write *write, gint64 read_at, GError **error)
{
  Bot *bot = delivery->bot;
  action->filed = write->filed;
  if (has_arrived (action, write))
    return conclude (bot, action, ACTION_DONE,
                     write->is_hidden ? "the bug was filed, and is hidden from regbot" : NULL, error);
  /* It was sent by a clock that has been set back since, so the wait starts again. */
  if (action->sent > read_at)
    {
      action->sent = read_at;
      return store_actions_put (bot->store, action, error);
    }
  if (read_at < action->sent + bot->config->actions.settle)
    return TRUE;
  if (write->bug != NULL && !write->bug->accessible)
    return conclude (bot, action, ACTION_DROPPED, "the bug was hidden before the outcome was known", error);
  if (++action->attempts >= MAX_LOST_WRITES)
    return conclude (bot, action, ACTION_FAILED, action->note ?: "it never arrived", error);
  return wait_again (bot, action, "the last attempt never arrived", error);
}

gboolean
write_settle (DeliveryPass *delivery, Action *action, GError **error)
{
  g_auto (Write) write = write_new ();
  gint64 read_at = bot_time_of_day (delivery->bot);
  if (!read_target (delivery, action, &write, error))
    return FALSE;
  g_autoptr (Transaction) transaction = store_begin (delivery->bot->store, error);
  return transaction != NULL && record_settled (delivery, action, &write, read_at, error)
         && store_commit (transaction, error);
}

static gboolean
refresh_named_bugs (DeliveryPass *delivery, const Action *action, GError **error)
{
  g_autoptr (GArray) named = g_array_copy (action->mentions);
  if (action->edit.dupe_of != 0 && !bug_ids_contain (named, action->edit.dupe_of))
    g_array_append_val (named, action->edit.dupe_of);
  for (guint i = 0; i < named->len; i++)
    {
      g_autoptr (Bug) bug =
          mirror_refresh_bug (delivery->bot, delivery->tracker, g_array_index (named, BugId, i), error);
      if (bug == NULL)
        return FALSE;
    }
  return TRUE;
}

/* ERROR_DENIED if @action no longer holds. */
static gboolean
check_still_holds (DeliveryPass *delivery, Action *action, const Bug *bug, GError **error)
{
  const char *changed = bug != NULL && bug->accessible ? edit_find_any_change (action, bug) : NULL;
  if (changed != NULL)
    return fail_with (error, ERROR_DENIED, "the bug's %s has changed since it was planned", changed);
  return eligibility_admit (delivery->bot, action, bug, delivery->site, error);
}

/* Takes @action over if it fits into @write; else it waits for the next pass. */
static gboolean
join (DeliveryPass *delivery, Write *write, Action *action)
{
  const Action *first = write->actions->len > 0 ? write->actions->pdata[0] : NULL;
  g_ptr_array_add (write->actions, action);
  g_autofree char *comment = message_compose (write->actions);
  gboolean has_room = (gsize)g_utf8_strlen (comment, -1) <= delivery->tracker->max_comment_characters;
  if ((first == NULL || (has_room && !first->alone && !action->alone))
      && edit_merge (&write->edit, &action->edit))
    return TRUE;
  g_ptr_array_steal_index (write->actions, write->actions->len - 1);
  return FALSE;
}

/* Reads the action again, since a person may have rejected it while the bug was being read. */
static gboolean
consider (DeliveryPass *delivery, Write *write, const Action *listed, GError **error)
{
  Bot *bot = delivery->bot;
  g_autoptr (Action) action = store_actions_get (bot->store, listed->id, error);
  g_autoptr (GError) obstacle = NULL;
  if (action == NULL || !action_is_waiting (action) || action->state == ACTION_PROPOSED)
    return action != NULL;

  if (has_arrived (action, write))
    {
      action->filed = write->filed;
      action->sent = bot_time_of_day (bot);
      action->write = action->id;
      return conclude (bot, action, ACTION_DONE, "it was already in the tracker", error);
    }
  if (check_still_holds (delivery, action, write->bug, &obstacle))
    {
      if (join (delivery, write, action))
        g_steal_pointer (&action);
      return TRUE;
    }
  if (error_is (obstacle, ERROR_DENIED))
    return conclude (bot, action, ACTION_DROPPED, obstacle->message, error);
  g_propagate_error (error, g_steal_pointer (&obstacle));
  return FALSE;
}

/* A question for the assignee goes to whoever has the bug after this write. */
static void
follow_assignee (BugEdit *edit, const Write *write, Site *site)
{
  const char *component = write->edit.component;
  if (write->bug == NULL || component == NULL || g_strcmp0 (edit->needinfo, write->bug->assignee) != 0)
    return;
  g_free (edit->needinfo);
  edit->needinfo =
      g_strdup (write->edit.assignee ?: site_default_assignee (site, write->bug->product, component));
}

static gboolean
mark_sending (DeliveryPass *delivery, Write *write, GError **error)
{
  follow_assignee (&write->edit, write, delivery->site);
  for (guint i = 0; i < write->actions->len; i++)
    {
      Action *action = write->actions->pdata[i];
      follow_assignee (&action->edit, write, delivery->site);
      action_set_state (action, ACTION_SENDING, NULL);
      action->sent = bot_time_of_day (delivery->bot);
      action->write = ((Action *)write->actions->pdata[0])->id;
      json_object_put (action->before);
      action->before = write->bug != NULL ? edit_snapshot (write->bug) : NULL;
      if (!store_actions_put (delivery->bot->store, action, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_prompted (const Write *write)
{
  for (guint i = 0; i < write->actions->len; i++)
    if (((const Action *)write->actions->pdata[i])->state == ACTION_APPROVED)
      return TRUE;
  return FALSE;
}

static gboolean
record_intent (DeliveryPass *delivery, Write *write, GPtrArray *due, GError **error)
{
  Store *store = delivery->bot->store;
  gboolean paused = FALSE;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  if (transaction == NULL || !store_brake_is_on (store, BRAKE_PAUSE, &paused, error))
    return FALSE;
  for (guint i = 0; i < due->len && !paused; i++)
    if (!consider (delivery, write, due->pdata[i], error))
      return FALSE;

  /* The others may have come this far only by riding on a person's action, which has now fallen away. */
  const char *hold = NULL;
  gboolean unprompted = write->actions->len > 0 && !is_prompted (write);
  if (unprompted && !limits_find_hold (delivery, write->actions->pdata[0], TRUE, &hold, error))
    return FALSE;
  if (hold != NULL)
    g_ptr_array_set_size (write->actions, 0);
  delivery->unprompted_writes += unprompted && hold == NULL;
  return mark_sending (delivery, write, error) && store_commit (transaction, error);
}

static gboolean
record_for_action (Bot *bot, Action *action, gboolean shared, WriteOutcome outcome, const char *note,
                   GError **error)
{
  if (outcome == WRITE_DONE)
    return conclude (bot, action, ACTION_DONE, note, error);
  if (outcome == WRITE_UNKNOWN)
    {
      action_set_state (action, ACTION_SENDING, note);
      return store_actions_put (bot->store, action, error);
    }
  if (outcome == WRITE_REFUSED && !shared)
    return conclude (bot, action, ACTION_FAILED, note, error);

  /* One bad part fails a whole write, so each is tried on its own. */
  action->alone |= outcome == WRITE_REFUSED;
  return wait_again (bot, action, note, error);
}

static gboolean
record_outcome (Bot *bot, const Write *write, WriteOutcome outcome, const char *note, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  for (guint i = 0; transaction != NULL && i < write->actions->len; i++)
    {
      Action *action = write->actions->pdata[i];
      action->filed = write->filed;
      if (!record_for_action (bot, action, write->actions->len > 1, outcome, note, error))
        return FALSE;
    }
  return transaction != NULL && store_commit (transaction, error);
}

static void
note_done (DeliveryPass *delivery, BugId id, const char *surprise)
{
  delivery->writes++;
  if (surprise != NULL)
    {
      g_autofree char *warning =
          g_strdup_printf ("after writing to bug %" G_GINT64_FORMAT ": %s", id, surprise);
      json_append_string (delivery->warnings, warning);
    }
  /* If this fails, the next sync brings the change. */
  g_autoptr (Bug) bug = mirror_refresh_bug (delivery->bot, delivery->tracker, id, NULL);
}

static gboolean
transmit (DeliveryPass *delivery, Write *write, GError **error)
{
  g_autofree char *text = message_compose (write->actions);
  g_autofree char *token = message_token (write->actions->pdata[0]);
  g_autoptr (GError) failure = NULL;
  TrackerWrite request = { write->bug, &write->edit, text, token, delivery->site };
  TrackerReceipt receipt = { 0 };
  WriteOutcome outcome = delivery->tracker->write (delivery->tracker, &request, &receipt, &failure);
  g_autofree char *surprise = receipt.surprise;
  write->filed = receipt.filed;
  delivery->lost_in_a_row = outcome == WRITE_UNKNOWN ? delivery->lost_in_a_row + 1 : 0;
  if (!record_outcome (delivery->bot, write, outcome, failure != NULL ? failure->message : surprise, error))
    return FALSE;
  if (outcome != WRITE_DONE)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  note_done (delivery, write->bug != NULL ? write->bug->id : write->filed, surprise);
  return TRUE;
}

gboolean
write_send (DeliveryPass *delivery, GPtrArray *due, GError **error)
{
  g_auto (Write) write = write_new ();
  for (guint i = 0; i < due->len; i++)
    if (!refresh_named_bugs (delivery, due->pdata[i], error))
      return FALSE;
  if (!read_target (delivery, due->pdata[0], &write, error) || !record_intent (delivery, &write, due, error))
    return FALSE;

  for (guint i = 0; i < write.actions->len; i++)
    delivery_mark_busy (delivery, write.actions->pdata[i]);
  return write.actions->len == 0 || transmit (delivery, &write, error);
}
