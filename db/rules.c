#include "bot/ports/store_rules.h"

#include "bot/util/error.h"
#include "db/db.h"

#define SELECT_RULES "SELECT id, terms, forced, author, created, runaways, applied_through FROM rules"

static Rule *
rule_from_row (Query *query)
{
  g_autoptr (json_object) terms = json_parse (db_text (query, 1), -1, NULL);
  Rule *rule = rule_from_json (terms);
  rule->id = db_int (query, 0);
  rule->forced = db_int (query, 2) != 0;
  rule->author = g_strdup (db_text (query, 3));
  rule->created = db_int (query, 4);
  rule->runaways = db_int (query, 5);
  rule->applied_through = db_int (query, 6);
  return rule;
}

GPtrArray *
store_rules_list (Store *store, GError **error)
{
  g_autoptr (GPtrArray) rules = g_ptr_array_new_with_free_func ((GDestroyNotify)rule_free);
  g_autoptr (Query) query = db_query (store, SELECT_RULES " ORDER BY id");
  while (db_next (query))
    g_ptr_array_add (rules, rule_from_row (query));
  return db_finish (query, error) ? g_steal_pointer (&rules) : NULL;
}

Rule *
store_rule_get (Store *store, RuleId id, GError **error)
{
  g_autoptr (Query) query = db_query (store, SELECT_RULES " WHERE id = ?", DB_INT (id));
  if (db_next (query))
    return rule_from_row (query);
  if (!db_finish (query, error))
    return NULL;
  return fail_null_with (error, ERROR_NOT_FOUND, "there is no rule %" G_GINT64_FORMAT, id);
}

gboolean
store_rule_add (Store *store, Rule *rule, GError **error)
{
  g_autoptr (json_object) terms = rule_terms_to_json (rule);
  const char *text = json_format (terms);
  RuleId same = 0;
  if (!db_get_int (store, &same, error, "SELECT id FROM rules WHERE terms = ?", DB_TEXT (text)))
    return FALSE;
  if (same != 0)
    return fail (error, "rule %" G_GINT64_FORMAT " says the same already", same);
  return db_get_int (store, &rule->id, error,
                     "INSERT INTO rules (terms, forced, author, created) VALUES (?, ?, ?, ?) RETURNING id",
                     DB_TEXT (text), DB_INT (rule->forced), DB_TEXT (rule->author), DB_INT (rule->created));
}

gboolean
store_rule_remove (Store *store, RuleId id, GError **error)
{
  return db_run (store, error, "DELETE FROM rules WHERE id = ?", DB_INT (id));
}

gboolean
store_rule_exists (Store *store, RuleId id, gboolean *out_exists, GError **error)
{
  gint64 found = 0;
  if (!db_get_int (store, &found, error, "SELECT 1 FROM rules WHERE id = ?", DB_INT (id)))
    return FALSE;
  *out_exists = found != 0;
  return TRUE;
}

gboolean
store_rule_save_progress (Store *store, const Rule *rule, GError **error)
{
  return db_run (store, error,
                 "UPDATE rules SET runaways = max(runaways, ?), applied_through = max(applied_through, ?)"
                 " WHERE id = ?",
                 DB_INT (rule->runaways), DB_INT (rule->applied_through), DB_INT (rule->id));
}

gboolean
store_rule_count_hits (Store *store, RuleId id, gint64 until, gint64 *out_count, GError **error)
{
  return db_get_int (
      store, out_count, error,
      "SELECT count(*) FROM rule_hits JOIN runs ON runs.id = run WHERE rule = ? AND finished <= ?",
      DB_INT (id), DB_INT (until));
}
