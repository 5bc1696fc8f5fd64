#include "bot/match/rules/rule_set.h"

#include "bot/ports/store_rules.h"
#include "bot/util/error.h"

#include <string.h>

#define MAX_PATTERNS_IN_RULE 32

static gboolean
check_terms (const Rule *rule, GError **error)
{
  if (rule->patterns[0] == NULL)
    return fail_with (error, ERROR_USAGE, "a rule needs at least one pattern");
  if (g_strv_length (rule->patterns) + g_strv_length (rule->exclusions) > MAX_PATTERNS_IN_RULE)
    return fail_with (error, ERROR_USAGE, "a rule takes at most %d patterns", MAX_PATTERNS_IN_RULE);
  for (char **limit = rule->variants; *limit != NULL; limit++)
    {
      const char *equals = strchr (*limit, '=');
      if (equals == NULL || equals == *limit || equals[1] == '\0')
        return fail_with (error, ERROR_USAGE, "the variant '%s' is not KEY=VALUE, such as platform=gcp",
                          *limit);
    }
  return TRUE;
}

static gboolean
add_patterns (RuleSet *set, guint owner, char **sources, GError **error)
{
  const Rule *rule = set->rules->pdata[owner];
  PatternFlags flags =
      (rule->regex ? PATTERN_REGEX : PATTERN_LITERAL) | (rule->ignore_case ? PATTERN_IGNORE_CASE : 0);
  for (; *sources != NULL; sources++)
    {
      Pattern *pattern = pattern_new (*sources, flags, error);
      if (pattern == NULL)
        return FALSE;
      g_ptr_array_add (set->patterns, pattern);
      g_array_append_val (set->owners, owner);
    }
  return TRUE;
}

static gboolean
add_rule (RuleSet *set, guint index, GError **error)
{
  const Rule *rule = set->rules->pdata[index];
  PatternRange *range = &set->ranges[index];
  range->first = set->patterns->len;
  range->first_exclusion = range->first + g_strv_length (rule->patterns);
  range->end = range->first_exclusion + g_strv_length (rule->exclusions);
  return check_terms (rule, error) && add_patterns (set, index, rule->patterns, error)
         && add_patterns (set, index, rule->exclusions, error);
}

RuleSet *
rules_compile (GPtrArray *rules, RulesPurpose purpose, GError **error)
{
  g_autoptr (RuleSet) set = g_new0 (RuleSet, 1);
  set->purpose = purpose;
  set->rules = g_ptr_array_ref (rules);
  set->ranges = g_new0 (PatternRange, rules->len);
  set->patterns = g_ptr_array_new_with_free_func ((GDestroyNotify)pattern_free);
  set->owners = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < rules->len; i++)
    if (!add_rule (set, i, error))
      return NULL;

  set->scanner = scanner_new (set->patterns, error);
  return set->scanner != NULL ? g_steal_pointer (&set) : NULL;
}

void
rules_free (RuleSet *set)
{
  g_clear_pointer (&set->scanner, scanner_free);
  g_clear_pointer (&set->selection, text_selection_free);
  g_ptr_array_unref (set->rules);
  g_ptr_array_unref (set->patterns);
  g_array_unref (set->owners);
  g_free (set->ranges);
  g_free (set);
}

gboolean
rules_use_index (RuleSet *set, Store *store, GError **error)
{
  /* A gap rule must see every chunk, to know where a log's lines were left out. */
  for (guint i = 0; i < set->rules->len; i++)
    if (((const Rule *)set->rules->pdata[i])->gap > 0)
      return TRUE;
  set->selection = store_text_select (store, set->patterns, error);
  return set->selection != NULL;
}

gsize
rules_fixed_length (const RuleSet *set, guint index)
{
  gsize total = 0;
  for (guint i = set->ranges[index].first; i < set->ranges[index].first_exclusion; i++)
    {
      GPtrArray *clauses = pattern_literals (set->patterns->pdata[i]);
      for (guint clause = 0; clause < clauses->len; clause++)
        total += literals_shortest (clauses->pdata[clause]);
    }
  return total;
}
