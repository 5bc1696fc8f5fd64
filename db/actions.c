#include "bot/ports/store_actions.h"
#include "bot/util/error.h"
#include "db/db.h"

#define COLUMNS                                                                                              \
  "key, kind, state, bug, cluster, reason, text, edit, facts, mentions, before, needs_approval, watched, "   \
  "note, requested_by, approved_by, from_dry_run, vetted, alone, undoes, planned, sent, filed, write, "      \
  "attempts, from_replay"
#define PARAMETERS "?2, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?"

static json_object *
json_column (Query *query, int column)
{
  return db_text (query, column) != NULL ? json_parse (db_text (query, column), -1, NULL) : NULL;
}

/* From a row of id and COLUMNS. */
static Action *
read_action (Query *query, GError **error)
{
  g_autoptr (Action) action = g_new0 (Action, 1);
  int column = 0;
  action->id = db_int (query, column++);
  action->key = g_strdup (db_text (query, column++));
  const char *kind = db_text (query, column++);
  const char *state = db_text (query, column++);
  action->bug = db_int (query, column++);
  action->cluster = g_strdup (db_text (query, column++));
  action->reason = g_strdup (db_text (query, column++));
  action->text = g_strdup (db_text (query, column++));
  g_autoptr (json_object) edit = json_column (query, column++);
  bug_edit_from_json (edit, &action->edit);
  action->facts = json_column (query, column++);
  g_autoptr (json_object) mentions = json_column (query, column++);
  action->mentions = bug_ids_from_json (mentions);
  action->before = json_column (query, column++);
  action->needs_approval = db_int (query, column++);
  action->watched = db_int (query, column++);
  action->note = g_strdup (db_text (query, column++));
  action->requested_by = g_strdup (db_text (query, column++));
  action->approved_by = g_strdup (db_text (query, column++));
  action->from_dry_run = db_int (query, column++);
  action->vetted = db_int (query, column++);
  action->alone = db_int (query, column++);
  action->undoes = db_int (query, column++);
  action->planned = db_int (query, column++);
  action->sent = db_int (query, column++);
  action->filed = db_int (query, column++);
  action->write = db_int (query, column++);
  action->attempts = db_int (query, column++);
  action->from_replay = db_int (query, column);
  if (!action_kind_parse (kind, &action->kind, error) || !action_state_parse (state, &action->state, error))
    return NULL;
  return g_steal_pointer (&action);
}

static GPtrArray *
read_actions (Query *query, GError **error)
{
  g_autoptr (GPtrArray) actions = g_ptr_array_new_with_free_func ((GDestroyNotify)action_free);
  while (db_next (query))
    {
      Action *action = read_action (query, error);
      if (action == NULL)
        return NULL;
      g_ptr_array_add (actions, action);
    }
  return db_finish (query, error) ? g_steal_pointer (&actions) : NULL;
}

GPtrArray *
store_actions_list (Store *store, const ActionFilter *filter, GError **error)
{
  g_autoptr (json_object) states = json_object_new_array ();
  for (ActionState state = 0; state < ACTION_STATE_COUNT; state++)
    if (filter->states & ACTION_STATE_BIT (state))
      json_append_string (states, action_state_name (state));

  /* Only conditions that are set go into the text, so that the planner can use their indexes. */
  g_autofree char *sql = g_strconcat (
      "SELECT id, " COLUMNS " FROM actions WHERE +sent >= ?5",
      filter->bug != 0 ? " AND (bug = ?1 OR filed = ?1)" : "",
      filter->cluster != NULL ? " AND cluster = ?2" : "", filter->key != NULL ? " AND key = ?3" : "",
      filter->states != 0 ? " AND state IN (SELECT value FROM json_each (?4))" : "", " ORDER BY +id", NULL);
  g_autoptr (Query) query =
      db_query (store, sql, DB_INT (filter->bug), DB_TEXT (filter->cluster), DB_TEXT (filter->key),
                DB_TEXT (json_format (states)), DB_INT (filter->sent_since));
  return read_actions (query, error);
}

Action *
store_actions_get (Store *store, gint64 id, GError **error)
{
  g_autoptr (Query) query = db_query (store, "SELECT id, " COLUMNS " FROM actions WHERE id = ?", DB_INT (id));
  g_autoptr (GPtrArray) actions = read_actions (query, error);
  if (actions == NULL)
    return NULL;
  if (actions->len == 0)
    return fail_null_with (error, ERROR_NOT_FOUND,
                           "there is no action %" G_GINT64_FORMAT "; `regbot actions` lists them", id);
  return g_ptr_array_steal_index (actions, 0);
}

static DbValue
json_value (json_object *json)
{
  return DB_TEXT (json != NULL ? json_format (json) : NULL);
}

gboolean
store_actions_put (Store *store, Action *action, GError **error)
{
  g_autoptr (json_object) edit = bug_edit_to_json (&action->edit);
  g_autoptr (json_object) mentions = json_from_ints (action->mentions);
  const char *sql = action->id == 0 ? "INSERT INTO actions (" COLUMNS ") VALUES (" PARAMETERS ")"
                                    : "UPDATE actions SET (" COLUMNS ") = (" PARAMETERS ") WHERE id = ?1";
  if (!db_run (store, error, sql, DB_INT (action->id), DB_TEXT (action->key),
               DB_TEXT (action_kind_name (action->kind)), DB_TEXT (action_state_name (action->state)),
               DB_INT_OR_NULL (action->bug), DB_TEXT (action->cluster), DB_TEXT (action->reason),
               DB_TEXT (action->text), json_value (edit), json_value (action->facts), json_value (mentions),
               json_value (action->before), DB_INT (action->needs_approval), DB_INT (action->watched),
               DB_TEXT (action->note), DB_TEXT (action->requested_by), DB_TEXT (action->approved_by),
               DB_INT (action->from_dry_run), DB_INT (action->vetted), DB_INT (action->alone),
               DB_INT_OR_NULL (action->undoes), DB_INT (action->planned), DB_INT (action->sent),
               DB_INT_OR_NULL (action->filed), DB_INT (action->write), DB_INT (action->attempts),
               DB_INT (action->from_replay)))
    return FALSE;
  if (action->id == 0)
    action->id = db_last_id (store);
  return TRUE;
}
