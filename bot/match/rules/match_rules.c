/* The stage that applies each rule to the runs it has not seen. Runs are read outside the transaction, and a
 * batch's hits are stored together with how far the rules have come. */
#include "bot/match/rules/match_rules.h"

#include "bot/match/rules/rules.h"
#include "bot/match/triage.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_rules.h"
#include "bot/ports/store_runs.h"

#define BATCH_RUNS 200

typedef struct
{
  Bot *bot;
  GPtrArray *rules;
  RuleSet *set; /* compiled once there is a run to read */
  json_object *summary;
  gboolean whole_store;
  gint64 hits;
} RulePass;

/* The last run that every working rule has seen. */
static RunId
seen_by_all (GPtrArray *rules)
{
  RunId seen = G_MAXINT64;
  for (guint i = 0; i < rules->len; i++)
    {
      const Rule *rule = rules->pdata[i];
      if (!rule_is_suspended (rule))
        seen = MIN (seen, rule->applied_through);
    }
  return seen;
}

static void
note_runaway (RulePass *pass, const Run *run, const RuleHit *hit)
{
  hit->rule->runaways++;
  g_autofree char *warning = g_strdup_printf (
      "rule %" G_GINT64_FORMAT " %s %s/%s: %s", hit->rule->id,
      rule_is_suspended (hit->rule) ? "is suspended after" : "skipped", run->job, run->build, hit->problem);
  json_object *warnings = json_get (pass->summary, "warnings");
  json_append_string (warnings != NULL ? warnings : json_put_array (pass->summary, "warnings"), warning);
}

static gboolean
read_run (RulePass *pass, const Run *run, GPtrArray *batch_hits, GError **error)
{
  GPtrArray *hits = rules_apply (pass->set, pass->bot->store, run, error);
  if (hits == NULL)
    return FALSE;
  for (guint i = 0; i < hits->len; i++)
    if (((RuleHit *)hits->pdata[i])->problem != NULL)
      note_runaway (pass, run, hits->pdata[i]);
  g_ptr_array_extend_and_steal (batch_hits, hits);
  return TRUE;
}

static gboolean
save_hit (RulePass *pass, const RuleHit *hit, GError **error)
{
  gboolean wanted = FALSE;
  if (hit->problem == NULL && !store_rule_exists (pass->bot->store, hit->rule->id, &wanted, error))
    return FALSE;

  Link link = { .run = hit->run,
                .bug = hit->rule->bug,
                .rule = hit->rule->id,
                .signature = hit->rule->patterns[0],
                .file = hit->file,
                .line = hit->line,
                .time = hit->time,
                .text = hit->text };
  pass->hits += wanted;
  return !wanted || store_rule_hit_add (pass->bot->store, &link, error);
}

static gboolean
save_batch (RulePass *pass, GPtrArray *hits, RunId last, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (pass->bot->store, error);
  if (transaction == NULL)
    return FALSE;
  for (guint i = 0; i < hits->len; i++)
    if (!save_hit (pass, hits->pdata[i], error))
      return FALSE;
  for (guint i = 0; i < pass->rules->len; i++)
    {
      Rule *rule = pass->rules->pdata[i];
      rule->applied_through = MAX (rule->applied_through, last);
      if (!store_rule_save_progress (pass->bot->store, rule, error))
        return FALSE;
    }
  return store_commit (transaction, error);
}

static gboolean
apply_to_batch (RulePass *pass, GPtrArray *runs, GError **error)
{
  if (pass->set == NULL)
    {
      pass->set = rules_compile (pass->rules, RULES_FOR_LINKING, error);
      if (pass->set == NULL || (pass->whole_store && !rules_use_index (pass->set, pass->bot->store, error)))
        return FALSE;
    }

  g_autoptr (GPtrArray) hits = g_ptr_array_new_with_free_func ((GDestroyNotify)rule_hit_free);
  for (guint i = 0; i < runs->len; i++)
    if (!read_run (pass, runs->pdata[i], hits, error))
      return FALSE;
  return save_batch (pass, hits, ((Run *)runs->pdata[runs->len - 1])->id, error);
}

static gboolean
apply_to_new_runs (RulePass *pass, GError **error)
{
  while (!g_cancellable_is_cancelled (pass->bot->cancellable))
    {
      RunFilter filter = { .after_id = seen_by_all (pass->rules), .by_id = TRUE, .limit = BATCH_RUNS };
      g_autoptr (GPtrArray) runs = store_runs_list (pass->bot->store, &filter, error);
      if (runs == NULL || runs->len == 0)
        return runs != NULL;
      if (!apply_to_batch (pass, runs, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
run_pass (RulePass *pass, GError **error)
{
  gboolean applied = apply_to_new_runs (pass, error);
  g_clear_pointer (&pass->set, rules_free);
  json_put_int (pass->summary, "hits", pass->hits);
  return applied && (pass->hits == 0 || triage_settle (pass->bot, error));
}

gboolean
match_rules (Bot *bot, json_object *summary, GError **error)
{
  g_autoptr (GPtrArray) rules = store_rules_list (bot->store, error);
  return rules != NULL && run_pass (&(RulePass){ bot, rules, .summary = summary }, error);
}

gboolean
match_new_rule (Bot *bot, Rule *rule, json_object *summary, GError **error)
{
  g_autoptr (GPtrArray) alone = g_ptr_array_new ();
  g_ptr_array_add (alone, rule);
  return run_pass (&(RulePass){ bot, alone, .summary = summary, .whole_store = TRUE }, error);
}
