#include "bot/commands/command.h"

#include "bot/match/links_lock.h"
#include "bot/match/rules/backtest.h"
#include "bot/match/rules/match_rules.h"
#include "bot/match/triage.h"
#include "bot/ports/store_audit.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_rules.h"
#include "bot/util/error.h"
#include "bot/views/rules.h"

static Rule *
rule_from_args (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (Rule) rule = rule_from_json (args);
  if (rule->bug == 0)
    return fail_null_with (error, ERROR_USAGE, "name a bug and its patterns, or a stored rule with --id");
  if (json_get (args, "gap") != NULL && rule->gap == 0)
    return fail_null_with (error, ERROR_USAGE, "--gap must be longer than 0");
  g_autoptr (Bug) bug = store_bugs_get (bot->store, rule->bug, BUG_FIELDS_ONLY, error);
  return bug != NULL ? g_steal_pointer (&rule) : NULL;
}

/* A rule quotes its bug, so it is hidden wherever the bug is. */
static Rule *
visible_rule (Bot *bot, RuleId id, GError **error)
{
  g_autoptr (Rule) rule = store_rule_get (bot->store, id, error);
  if (rule != NULL && !bot_may_show_bug (bot, rule->bug))
    return fail_null_with (error, ERROR_NOT_FOUND, "there is no rule %" G_GINT64_FORMAT, id);
  return g_steal_pointer (&rule);
}

static gboolean
audit (Bot *bot, const char *event, const Rule *rule, GError **error)
{
  g_autoptr (json_object) details = rule_to_json (rule);
  g_autofree char *reason = g_strdup_printf ("rule %" G_GINT64_FORMAT ": %s", rule->id, rule->patterns[0]);
  AuditEntry entry = { bot->now, bot->actor, event, rule->bug, .reason = reason, .details = details };
  return store_audit_add (bot->store, &entry, error);
}

static json_object *
backtest_run (Bot *bot, Rule *rule, json_object *args, GError **error)
{
  return rule_backtest (bot, rule, bot->now - json_get_int (args, "since"), error);
}

static json_object *
rule_test_run (Bot *bot, json_object *args, GError **error)
{
  gboolean stored = json_get (args, "id") != NULL;
  if (stored && json_get (args, "bug") != NULL)
    return fail_null_with (error, ERROR_USAGE, "--id tests a stored rule, so it takes no bug or pattern");
  g_autoptr (Rule) rule =
      stored ? visible_rule (bot, json_get_int (args, "id"), error) : rule_from_args (bot, args, error);
  g_autoptr (json_object) backtest = rule != NULL ? backtest_run (bot, rule, args, error) : NULL;
  return backtest != NULL ? rule_tested_view (rule, backtest) : NULL;
}

static gboolean
save (Bot *bot, Rule *rule, GError **error)
{
  rule->author = g_strdup (bot->actor);
  rule->created = bot->now;
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  return transaction != NULL && store_rule_add (bot->store, rule, error)
         && audit (bot, "rule-add", rule, error) && store_commit (transaction, error);
}

static json_object *
rule_add_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (Rule) rule = rule_from_args (bot, args, error);
  g_autoptr (json_object) backtest = rule != NULL ? backtest_run (bot, rule, args, error) : NULL;
  if (backtest == NULL)
    return NULL;

  gboolean is_broad = json_length (json_get (backtest, "broad")) > 0;
  if (is_broad && !json_get_bool (args, "force"))
    return rule_added_view (rule, backtest, NULL);

  rule->forced = is_broad;
  g_autoptr (LinksLock) lock = links_lock ();
  g_autoptr (json_object) applied = json_object_new_object ();
  if (!save (bot, rule, error) || !match_new_rule (bot, rule, applied, error))
    return NULL;
  return rule_added_view (rule, backtest, applied);
}

static json_object *
rule_list_run (Bot *bot, json_object *args, GError **error)
{
  return rules_view (bot, json_get_int (args, "bug"), error);
}

static json_object *
rule_remove_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (LinksLock) lock = links_lock ();
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  g_autoptr (Rule) rule = transaction != NULL ? visible_rule (bot, json_get_int (args, "id"), error) : NULL;
  g_autoptr (json_object) removed = rule != NULL ? rule_view (bot, rule, error) : NULL;
  if (removed == NULL || !store_rule_hits_remove (bot->store, rule->id, error)
      || !store_rule_remove (bot->store, rule->id, error) || !audit (bot, "rule-remove", rule, error)
      || !store_commit (transaction, error) || !triage_settle (bot, error))
    return NULL;
  return g_steal_pointer (&removed);
}

/* Named like the members that rule_from_json () reads. */
// clang-format off
#define RULE_OPTIONS \
  { "regex", PARAM_FLAG }, \
  { "ignore_case", PARAM_FLAG }, \
  { "unless", PARAM_TEXT, PARAM_MANY }, \
  { "job", PARAM_TEXT }, \
  { "variant", PARAM_TEXT, PARAM_MANY }, \
  { "file", PARAM_TEXT }, \
  { "gap", PARAM_DURATION }, \
  { "since", PARAM_DURATION, .fallback = "14d" }
// clang-format on

static const Param add_params[] = {
  { "bug", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "patterns", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_MANY },
  RULE_OPTIONS,
  { "force", PARAM_FLAG },
  { 0 },
};
static const Param test_params[] = {
  { "bug", PARAM_BUG, PARAM_POSITIONAL },
  { "patterns", PARAM_TEXT, PARAM_POSITIONAL | PARAM_MANY },
  RULE_OPTIONS,
  { "id", PARAM_COUNT },
  { 0 },
};
static const Param list_params[] = { { "bug", PARAM_BUG, PARAM_POSITIONAL }, { 0 } };
static const Param remove_params[] = { { "id", PARAM_COUNT, PARAM_POSITIONAL | PARAM_REQUIRED }, { 0 } };

const Command command_rule_add = { "rule add", rule_add_run, add_params, COMMAND_WRITES };
const Command command_rule_list = { "rule list", rule_list_run, list_params };
const Command command_rule_remove = { "rule remove", rule_remove_run, remove_params, COMMAND_WRITES };
const Command command_rule_test = { "rule test", rule_test_run, test_params };
