/* Putting actions into the outbox. */
#include "bot/deliver/outbox.h"

#include "bot/collect/bugs.h"
#include "bot/deliver/deliver.h"
#include "bot/deliver/edit.h"
#include "bot/deliver/eligibility.h"
#include "bot/deliver/message.h"
#include "bot/ports/store_audit.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

static void
make_one_line (char **text)
{
  g_autofree char *given = g_steal_pointer (text);
  g_autofree char *line = given != NULL ? text_one_line (given) : NULL;
  *text = line != NULL ? message_defuse (line) : NULL;
}

/* Makes a planner's copy ready for storing. ERROR_DENIED if it may not go out. */
static gboolean
prepare (Bot *bot, Action *action, Site *site, GError **error)
{
  g_autoptr (Bug) bug = NULL;
  if (action->kind == ACTION_FILE && action->edit.product == NULL)
    action->edit.product = g_strdup (bot->config->tracker.products[0]);
  if (!eligibility_find_bug (bot, action->bug, &bug, error)
      || !eligibility_admit (bot, action, bug, site, error))
    return FALSE;

  make_one_line (&action->reason);
  make_one_line (&action->edit.summary);
  g_autofree char *text = g_steal_pointer (&action->text);
  action->text = message_prepare (bot->templates, text ?: action->reason ?: "", error);
  action->before = bug != NULL ? edit_snapshot (bug) : NULL;
  action->planned = bot->now;
  action->from_replay = bot->is_replay;
  return action->text != NULL;
}

static gboolean
find_by_key (Bot *bot, const char *key, Action **out_action, GError **error)
{
  g_autoptr (GPtrArray) found = store_actions_list (bot->store, &(ActionFilter){ .key = key }, error);
  *out_action = found != NULL && found->len > 0 ? g_ptr_array_steal_index (found, 0) : NULL;
  return found != NULL;
}

/* An approved action keeps the text that was approved. A replay leaves real actions alone, and its own give
 * way to them. */
static gboolean
may_be_replaced (const Bot *bot, const Action *stored)
{
  if (stored->from_replay != bot->is_replay)
    return stored->from_replay && stored->state != ACTION_REJECTED;
  return stored->state == ACTION_DROPPED || stored->state == ACTION_WITHDRAWN
         || (action_is_waiting (stored) && stored->state != ACTION_APPROVED);
}

static void
inherit (Action *action, const Action *stored)
{
  action->id = stored->id;
  if (stored->from_replay != action->from_replay)
    return;
  action->from_dry_run = stored->from_dry_run;
  if (!action_is_waiting (stored))
    return;
  action_set_state (action, stored->state, stored->note);
  action->planned = stored->planned;
  action->vetted = stored->vetted;
  action->alone = stored->alone;
  action->attempts = stored->attempts;
}

static gboolean
withdraw (Bot *bot, Action *action, const char *note, GError **error)
{
  action_set_state (action, ACTION_WITHDRAWN, note);
  return store_actions_put (bot->store, action, error);
}

static gboolean
plan_one (Bot *bot, const Action *planned, Site *site, GError **error)
{
  g_autoptr (Action) stored = NULL;
  if (!find_by_key (bot, planned->key, &stored, error))
    return FALSE;
  if (stored != NULL && !may_be_replaced (bot, stored))
    return TRUE;

  g_autoptr (Action) action = action_copy_plan (planned);
  g_autoptr (GError) obstacle = NULL;
  if (bot->config->actions.autonomy[action->kind] == AUTONOMY_OFF)
    g_set_error (&obstacle, REGBOT_ERROR, ERROR_DENIED, "its kind is off");
  else if (!prepare (bot, action, site, &obstacle) && !error_is (obstacle, ERROR_DENIED))
    {
      g_propagate_error (error, g_steal_pointer (&obstacle));
      return FALSE;
    }
  if (obstacle != NULL)
    return stored == NULL || !action_is_waiting (stored) || withdraw (bot, stored, obstacle->message, error);

  if (stored != NULL)
    inherit (action, stored);
  eligibility_assign_state (bot, action);
  return store_actions_put (bot->store, action, error);
}

gboolean
outbox_plan (Bot *bot, const Action *action, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  g_autoptr (Site) site = transaction != NULL ? store_site_get (bot->store, error) : NULL;
  return site != NULL && plan_one (bot, action, site, error) && store_commit (transaction, error);
}

static gboolean
follows_the_plan (const Bot *bot, const Action *action)
{
  if (action->from_replay != bot->is_replay)
    return action->from_replay;
  return action->requested_by == NULL && action->kind != ACTION_REPORT;
}

gboolean
outbox_withdraw_others (Bot *bot, const Subject *subject, GPtrArray *actions, GError **error)
{
  g_autoptr (GHashTable) keys = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < actions->len; i++)
    g_hash_table_add (keys, ((Action *)actions->pdata[i])->key);

  ActionFilter filter = { .states = ACTIONS_WAITING };
  if (subject != NULL)
    {
      filter.bug = subject->bug;
      filter.cluster = subject->cluster;
    }
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  g_autoptr (GPtrArray) waiting =
      transaction != NULL ? store_actions_list (bot->store, &filter, error) : NULL;
  for (guint i = 0; waiting != NULL && i < waiting->len; i++)
    {
      Action *action = waiting->pdata[i];
      if (follows_the_plan (bot, action) && !g_hash_table_contains (keys, action->key)
          && !withdraw (bot, action, "no longer called for", error))
        return FALSE;
    }
  return waiting != NULL && store_commit (transaction, error);
}

gboolean
outbox_replan (Bot *bot, const Subject *subject, GPtrArray *actions, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  g_autoptr (Site) site = transaction != NULL ? store_site_get (bot->store, error) : NULL;
  if (site == NULL)
    return FALSE;

  for (guint i = 0; i < actions->len; i++)
    if (!plan_one (bot, actions->pdata[i], site, error))
      return FALSE;
  return outbox_withdraw_others (bot, subject, actions, error) && store_commit (transaction, error);
}

static gboolean
check_request (Bot *bot, const Action *action, GError **error)
{
  if (action->text != NULL && g_utf8_strlen (action->text, -1) > MESSAGE_MAX_CHARACTERS)
    return fail_with (error, ERROR_TOO_LARGE, "the text has more than %d characters", MESSAGE_MAX_CHARACTERS);
  if (action->bug == 0)
    return TRUE;
  g_autoptr (Bug) bug = mirror_read_bug (bot, action->bug, error);
  return bug != NULL;
}

static gboolean
store_request (Bot *bot, Action *action, GError **error)
{
  g_autoptr (Action) earlier = NULL;
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  g_autoptr (Site) site = transaction != NULL ? store_site_get (bot->store, error) : NULL;
  if (site == NULL || !find_by_key (bot, action->key, &earlier, error))
    return FALSE;
  action->id = earlier != NULL ? earlier->id : 0;
  /* Asking for what the bot had only proposed, or had given up, takes its place. */
  if (earlier != NULL
      && ((earlier->requested_by != NULL && earlier->from_replay == bot->is_replay)
          || !may_be_replaced (bot, earlier)))
    return TRUE;
  if (!prepare (bot, action, site, error))
    return FALSE;

  eligibility_assign_state (bot, action);
  return store_actions_put (bot->store, action, error)
         && outbox_audit (bot, action, bot->actor, "request", action->reason, error)
         && store_commit (transaction, error);
}

json_object *
outbox_request (Bot *bot, const Action *asked, GError **error)
{
  g_autoptr (Action) action = action_copy_plan (asked);
  action->requested_by = g_strdup (bot->actor);
  action->undoes = asked->undoes;
  if (action->key == NULL)
    action->key = g_uuid_string_random ();
  if (!check_request (bot, action, error) || !store_request (bot, action, error))
    return NULL;

  g_autoptr (GArray) ids = bug_ids_from_json (NULL);
  g_array_append_val (ids, action->id);
  g_autoptr (json_object) outcomes = deliver_now (bot, ids, error);
  return json_object_get (json_at (outcomes, 0));
}

gboolean
outbox_audit (Bot *bot, const Action *action, const char *actor, const char *event, const char *reason,
              GError **error)
{
  g_autoptr (json_object) details = json_object_new_object ();
  json_put_string (details, "kind", action_kind_name (action->kind));
  json_put (details, "changes", bug_edit_to_json (&action->edit));
  json_put_string (details, "note", action->note);
  AuditEntry entry = { bot->now, actor, event, action->bug ?: action->filed, action->id, reason, details };
  return store_audit_add (bot->store, &entry, error);
}

gboolean
outbox_describe (Bot *bot, Action *action, json_object *view, GError **error)
{
  g_autofree char *text_name = g_strconcat ("by-hand/", action_kind_name (action->kind), NULL);
  action->text = templates_render (bot->templates, text_name, view, escape_line, error);
  if (action->text == NULL)
    return FALSE;
  action->reason = templates_render (bot->templates, "by-hand/reason", view, escape_line, error);
  return action->reason != NULL;
}
