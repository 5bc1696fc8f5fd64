#include "bot/views/rules.h"

#include "bot/ports/store_rules.h"

json_object *
rule_view (Bot *bot, const Rule *rule, GError **error)
{
  gint64 hits = 0;
  if (!store_rule_count_hits (bot->store, rule->id, bot->now, &hits, error))
    return NULL;
  json_object *shown = rule_to_json (rule);
  json_put_int (shown, "hits", hits);
  return shown;
}

json_object *
rules_view (Bot *bot, BugId only, GError **error)
{
  g_autoptr (GPtrArray) rules = store_rules_list (bot->store, error);
  if (rules == NULL)
    return NULL;

  g_autoptr (json_object) list = json_object_new_array ();
  for (guint i = 0; i < rules->len; i++)
    {
      const Rule *rule = rules->pdata[i];
      if (only != 0 && rule->bug != only)
        continue;
      json_object *shown = rule_view (bot, rule, error);
      if (shown == NULL)
        return NULL;
      json_append (list, shown);
    }
  return g_steal_pointer (&list);
}

json_object *
rule_tested_view (const Rule *rule, json_object *backtest)
{
  json_object *view = json_object_new_object ();
  json_put (view, "rule", rule_to_json (rule));
  json_put (view, "backtest", json_object_get (backtest));
  return view;
}

json_object *
rule_added_view (const Rule *rule, json_object *backtest, json_object *applied)
{
  json_object *view = rule_tested_view (rule, backtest);
  json_put_bool (view, "ok", applied != NULL);
  if (applied != NULL)
    json_merge (view, applied);
  return view;
}
