/* Choosing what goes out: one write for each bug, within the brakes and caps. */
#include "bot/deliver/deliver.h"

#include "bot/collect/bugs.h"
#include "bot/deliver/eligibility.h"
#include "bot/deliver/outbox.h"
#include "bot/ports/store_actions.h"
#include "bot/ports/store_control.h"
#include "bot/util/error.h"

/* A broken server is not sent one write after another. */
#define MAX_LOST_IN_A_ROW 3
#define LOCK_TRIES 100
#define LOCK_PAUSE_MICROSECONDS 100000

typedef struct
{
  DeliveryPass delivery;
  gboolean only_prompted;
  gboolean stopped;
  GError *first_failure;
  char *alarm;
} OutboxPass;

static void
pass_clear (OutboxPass *pass)
{
  g_clear_pointer (&pass->delivery.tracker, tracker_free);
  json_object_put (pass->delivery.site);
  json_object_put (pass->delivery.warnings);
  g_array_unref (pass->delivery.busy);
  g_clear_error (&pass->first_failure);
  g_free (pass->alarm);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (OutboxPass, pass_clear)

static OutboxPass
pass_new (Bot *bot, gboolean only_prompted)
{
  return (OutboxPass){ { bot, .busy = bug_ids_from_json (NULL), .warnings = json_object_new_array () },
                       only_prompted };
}

void
delivery_mark_busy (DeliveryPass *delivery, const Action *action)
{
  const BugId touched[] = { action->bug, action->edit.dupe_of, action->filed };
  for (gsize i = 0; i < G_N_ELEMENTS (touched); i++)
    if (touched[i] != 0)
      g_array_append_val (delivery->busy, touched[i]);
}

static gboolean
may_go_on (const OutboxPass *pass)
{
  return !pass->stopped && pass->delivery.lost_in_a_row < MAX_LOST_IN_A_ROW
         && !g_cancellable_is_cancelled (pass->delivery.bot->cancellable);
}

/* Whether @failure is not just one action's. A server that still tells the time is taken to be well. */
static gboolean
concerns_all (Tracker *tracker, const GError *failure)
{
  gint64 time = 0;
  return tracker == NULL || tracker->retry_after > 0 || error_is (failure, ERROR_DENIED)
         || !tracker->read_time (tracker, &time, NULL);
}

/* Takes over @failure. */
static void
note_failure (OutboxPass *pass, const Action *action, GError *failure)
{
  Tracker *tracker = pass->delivery.tracker;
  pass->stopped = concerns_all (tracker, failure);
  if (!pass->stopped)
    g_prefix_error (&failure, "action %" G_GINT64_FORMAT ": ", action->id);
  if (tracker != NULL)
    mirror_heed_retry_after (pass->delivery.bot, tracker);
  if (pass->first_failure == NULL)
    pass->first_failure = failure;
  else
    {
      json_append_string (pass->delivery.warnings, failure->message);
      g_error_free (failure);
    }
}

static gboolean
connect_once (DeliveryPass *delivery, GError **error)
{
  if (delivery->tracker != NULL)
    return TRUE;
  g_autoptr (Tracker) tracker = mirror_connect (delivery->bot, error);
  g_autoptr (Site) site = tracker != NULL ? store_site_get (delivery->bot->store, error) : NULL;
  if (site != NULL && !site_is_discovered (site))
    {
      json_object_put (site);
      site = mirror_discover (delivery->bot, tracker, error);
    }
  if (site == NULL)
    return FALSE;
  delivery->site = g_steal_pointer (&site);
  delivery->tracker = g_steal_pointer (&tracker);
  return TRUE;
}

static gboolean
settle_unknown_outcomes (OutboxPass *pass, GError **error)
{
  DeliveryPass *delivery = &pass->delivery;
  ActionFilter filter = { .states = ACTION_STATE_BIT (ACTION_SENDING) };
  g_autoptr (GPtrArray) unknown = store_actions_list (delivery->bot->store, &filter, error);
  for (guint i = 0; unknown != NULL && i < unknown->len && may_go_on (pass); i++)
    {
      Action *action = unknown->pdata[i];
      GError *failure = NULL;
      if (!connect_once (delivery, &failure) || !write_settle (delivery, action, &failure))
        note_failure (pass, action, failure);
      /* A bug that turns out to be the bot's own was planned for as a stranger's, so it waits for a new plan.
       */
      if (failure != NULL || action->state == ACTION_SENDING || action->filed != 0)
        delivery_mark_busy (delivery, action);
    }
  return unknown != NULL;
}

static void
warn_of_backlog (OutboxPass *pass, int count)
{
  g_autofree char *warning = g_strdup_printf (
      "what was planned in the dry run waits for approval (%d); `regbot actions approve --backlog` sends it",
      count);
  if (count > 0)
    json_append_string (pass->delivery.warnings, warning);
}

/* The waiting actions, in the states that today's configuration gives them. */
static GPtrArray *
review_waiting (OutboxPass *pass, GError **error)
{
  Bot *bot = pass->delivery.bot;
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  g_autoptr (GPtrArray) waiting =
      transaction ? store_actions_list (bot->store, &(ActionFilter){ .states = ACTIONS_WAITING }, error)
                  : NULL;
  if (waiting == NULL)
    return NULL;

  int backlog = 0;
  for (guint i = 0; i < waiting->len; i++)
    {
      eligibility_assign_state (bot, waiting->pdata[i]);
      backlog += eligibility_is_backlog (bot, waiting->pdata[i]);
    }
  warn_of_backlog (pass, backlog);
  if (!pass->only_prompted && !limits_watch_flood (bot, waiting, &pass->alarm, error))
    return NULL;
  for (guint i = 0; i < waiting->len; i++)
    if (!store_actions_put (bot->store, waiting->pdata[i], error))
      return NULL;
  return store_commit (transaction, error) ? g_steal_pointer (&waiting) : NULL;
}

static gboolean
is_due (const OutboxPass *pass, const Action *action)
{
  return action->state == ACTION_APPROVED
         || (!pass->only_prompted && pass->alarm == NULL
             && (action->state == ACTION_PLANNED || action->state == ACTION_HELD));
}

static int
compare_attempts (gconstpointer a, gconstpointer b)
{
  const Action *first = (*(GPtrArray *const *)a)->pdata[0], *second = (*(GPtrArray *const *)b)->pdata[0];
  return (first->attempts > second->attempts) - (first->attempts < second->attempts);
}

/* Arrays of the due actions of each bug: people's first, and those that were lost before last. A new bug
 * stands alone. */
static GPtrArray *
group_by_bug (const OutboxPass *pass, GPtrArray *waiting)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  g_autoptr (GHashTable) by_bug = g_hash_table_new (g_int64_hash, g_int64_equal);
  for (int approved = TRUE; approved >= FALSE; approved--)
    for (guint i = 0; i < waiting->len; i++)
      {
        Action *action = waiting->pdata[i];
        if (!is_due (pass, action) || (action->state == ACTION_APPROVED) != approved)
          continue;
        GPtrArray *group = action->bug != 0 ? g_hash_table_lookup (by_bug, &action->bug) : NULL;
        if (group == NULL)
          {
            g_ptr_array_add (groups, group = g_ptr_array_new ());
            g_hash_table_insert (by_bug, &action->bug, group);
          }
        g_ptr_array_add (group, action);
      }
  g_ptr_array_sort (groups, compare_attempts);
  return groups;
}

static gboolean
hold (Bot *bot, const Action *listed, const char *reason, GError **error)
{
  if (g_strcmp0 (listed->note, reason) == 0)
    return TRUE;
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  g_autoptr (Action) action = transaction != NULL ? store_actions_get (bot->store, listed->id, error) : NULL;
  if (action == NULL || action->state != listed->state)
    return action != NULL;
  action_set_state (action, action->state == ACTION_APPROVED ? ACTION_APPROVED : ACTION_HELD, reason);
  return store_actions_put (bot->store, action, error) && store_commit (transaction, error);
}

static gboolean
send_group (DeliveryPass *delivery, GPtrArray *group, GError **error)
{
  g_autoptr (GPtrArray) due = g_ptr_array_new ();
  gboolean prompted = FALSE;
  for (guint i = 0; i < group->len; i++)
    {
      Action *action = group->pdata[i];
      const char *reason = NULL;
      gboolean approved = action->state == ACTION_APPROVED;
      /* A comment that goes out anyway can carry more, but a duplicate also comments on its original. */
      gboolean rides_along = prompted && action->edit.dupe_of == 0;
      if (!limits_find_hold (delivery, action, !approved && !rides_along, &reason, error)
          || (reason != NULL && !hold (delivery->bot, action, reason, error)))
        return FALSE;
      if (reason == NULL)
        g_ptr_array_add (due, action);
      prompted |= approved && reason == NULL;
    }
  return due->len == 0 || (connect_once (delivery, error) && write_send (delivery, due, error));
}

SendLock *
deliver_wait_for_lock (Bot *bot, GError **error)
{
  for (int tries = 1; tries < LOCK_TRIES && !g_cancellable_is_cancelled (bot->cancellable); tries++)
    {
      g_autoptr (GError) failure = NULL;
      SendLock *lock = send_lock_try (bot->config->state_dir, &failure);
      if (lock != NULL)
        return lock;
      if (!error_is (failure, ERROR_TEMPORARY))
        break;
      g_usleep (LOCK_PAUSE_MICROSECONDS);
    }
  return send_lock_try (bot->config->state_dir, error);
}

/* Failures of single writes are left in @pass. */
static gboolean
run_pass (OutboxPass *pass, GError **error)
{
  Bot *bot = pass->delivery.bot;
  gboolean paused = FALSE;
  g_autoptr (SendLock) lock = deliver_wait_for_lock (bot, error);
  if (lock == NULL || !settle_unknown_outcomes (pass, error)
      || !store_brake_is_on (bot->store, BRAKE_PAUSE, &paused, error))
    return FALSE;
  if (paused)
    {
      json_append_string (pass->delivery.warnings, "writes are paused until `regbot resume`");
      return TRUE;
    }

  g_autoptr (GPtrArray) waiting = review_waiting (pass, error);
  if (waiting == NULL)
    return FALSE;
  g_autoptr (GPtrArray) groups = group_by_bug (pass, waiting);
  for (guint i = 0; i < groups->len && may_go_on (pass); i++)
    {
      GPtrArray *group = groups->pdata[i];
      GError *failure = NULL;
      if (!send_group (&pass->delivery, group, &failure))
        note_failure (pass, group->pdata[0], failure);
    }
  return TRUE;
}

static gboolean
summarize (OutboxPass *pass, json_object *summary, GError **error)
{
  static const ActionState SHOWN[] = { ACTION_PLANNED, ACTION_PROPOSED, ACTION_HELD, ACTION_SENDING };
  Bot *bot = pass->delivery.bot;
  g_autoptr (json_object) status = store_control_status (bot->store, bot->now, error);
  json_put_int (summary, "writes", pass->delivery.writes);
  for (gsize i = 0; i < G_N_ELEMENTS (SHOWN); i++)
    {
      const char *state = action_state_name (SHOWN[i]);
      json_put_int (summary, state, json_get_int (json_get (status, "actions"), state));
    }
  if (json_length (pass->delivery.warnings) > 0)
    json_put (summary, "warnings", json_object_get (pass->delivery.warnings));
  return status != NULL;
}

gboolean
deliver_outbox (Bot *bot, json_object *summary, GError **error)
{
  g_auto (OutboxPass) pass = pass_new (bot, FALSE);
  if ((eligibility_is_live (bot) && !run_pass (&pass, error)) || !summarize (&pass, summary, error))
    return FALSE;
  if (pass.alarm != NULL)
    return fail (error, "%s", pass.alarm);
  if (pass.first_failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&pass.first_failure));
  return FALSE;
}

static const char *
explain_waiting (Bot *bot, const GError *failure)
{
  gboolean paused = FALSE;
  if (bot->is_replay)
    return "--now makes this a replay, so nothing is sent";
  if (!eligibility_is_live (bot))
    return "this is a dry run, so nothing is sent";
  if (store_brake_is_on (bot->store, BRAKE_PAUSE, &paused, NULL) && paused)
    return "writes are paused until `regbot resume`";
  return failure != NULL ? failure->message : NULL;
}

json_object *
deliver_now (Bot *bot, GArray *ids, GError **error)
{
  g_auto (OutboxPass) pass = pass_new (bot, TRUE);
  g_autoptr (GError) failure = NULL;
  if (eligibility_is_live (bot))
    run_pass (&pass, &failure);

  const char *why_waiting = explain_waiting (bot, failure ?: pass.first_failure);
  g_autoptr (json_object) outcomes = json_object_new_array ();
  for (guint i = 0; i < ids->len; i++)
    {
      g_autoptr (Action) action = store_actions_get (bot->store, g_array_index (ids, gint64, i), error);
      if (action == NULL)
        return NULL;
      json_object *outcome = action_to_json (action);
      json_put_bool (outcome, "ok", action->state != ACTION_FAILED && action->state != ACTION_DROPPED);
      if (action_is_waiting (action) && why_waiting != NULL)
        json_put_string (outcome, "note", why_waiting);
      json_append (outcomes, outcome);
    }
  return g_steal_pointer (&outcomes);
}
