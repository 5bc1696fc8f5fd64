#include "bot/model/rule.h"

Rule *
rule_new (void)
{
  Rule *rule = g_new0 (Rule, 1);
  rule->patterns = g_new0 (char *, 1);
  rule->exclusions = g_new0 (char *, 1);
  rule->variants = g_new0 (char *, 1);
  return rule;
}

void
rule_free (Rule *rule)
{
  g_strfreev (rule->patterns);
  g_strfreev (rule->exclusions);
  g_strfreev (rule->variants);
  g_free (rule->job);
  g_free (rule->file);
  g_free (rule->author);
  g_free (rule);
}
