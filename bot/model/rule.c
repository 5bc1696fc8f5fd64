#include "bot/model/rule.h"

#include <fnmatch.h>
#include <string.h>

Rule *
rule_from_json (json_object *terms)
{
  Rule *rule = g_new0 (Rule, 1);
  rule->bug = json_get_int (terms, "bug");
  rule->patterns = json_get_strings (terms, "patterns");
  rule->exclusions = json_get_strings (terms, "unless");
  rule->regex = json_get_bool (terms, "regex");
  rule->ignore_case = json_get_bool (terms, "ignore_case");
  rule->job = g_strdup (json_get_string (terms, "job"));
  rule->variants = json_get_strings (terms, "variant");
  rule->file = g_strdup (json_get_string (terms, "file"));
  rule->gap = json_get_int (terms, "gap");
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

json_object *
rule_terms_to_json (const Rule *rule)
{
  json_object *terms = json_object_new_object ();
  json_put_int (terms, "bug", rule->bug);
  json_put_strings (terms, "patterns", rule->patterns);
  json_put_strings (terms, "unless", rule->exclusions);
  json_put_bool (terms, "regex", rule->regex);
  json_put_bool (terms, "ignore_case", rule->ignore_case);
  json_put_string (terms, "job", rule->job);
  json_put_strings (terms, "variant", rule->variants);
  json_put_string (terms, "file", rule->file);
  json_put_int (terms, "gap", rule->gap);
  return terms;
}

json_object *
rule_to_json (const Rule *rule)
{
  json_object *shown = rule_terms_to_json (rule);
  json_put_nonzero (shown, "id", rule->id);
  json_put_bool (shown, "forced", rule->forced);
  json_put_string (shown, "author", rule->author);
  json_put_time (shown, "created", rule->created);
  json_put_bool (shown, "suspended", rule_is_suspended (rule));
  return shown;
}

gboolean
rule_is_suspended (const Rule *rule)
{
  return rule->runaways >= RULE_MAX_RUNAWAYS;
}

static gboolean
is_named (const char *name, const char *name_or_glob)
{
  return g_str_equal (name, name_or_glob) || fnmatch (name_or_glob, name, 0) == 0;
}

gboolean
rule_covers_job (const Rule *rule, const char *job)
{
  return rule->job == NULL || is_named (job, rule->job);
}

static gboolean
allows_variant (const Rule *rule, const char *key, const char *value)
{
  g_autofree char *actual = g_strconcat (key, "=", value, NULL);
  for (char **limit = rule->variants; value != NULL && *limit != NULL; limit++)
    if (g_ascii_strcasecmp (*limit, actual) == 0)
      return TRUE;
  return FALSE;
}

gboolean
rule_covers_run (const Rule *rule, const Run *run)
{
  for (char **limit = rule->variants; *limit != NULL; limit++)
    {
      g_autofree char *key = g_strndup (*limit, strcspn (*limit, "="));
      if (!allows_variant (rule, key, run_variant (run, key)))
        return FALSE;
    }
  return rule_covers_job (rule, run->job);
}

/* The glob may leave out the leading folders. */
gboolean
rule_covers_file (const Rule *rule, const char *file)
{
  if (rule->file == NULL || is_named (file, rule->file))
    return TRUE;
  const char *slash = strchr (file, '/');
  return slash != NULL && rule_covers_file (rule, slash + 1);
}

gboolean
rules_want_passing_logs (const GPtrArray *rules, const char *job)
{
  for (guint i = 0; i < rules->len; i++)
    {
      const Rule *rule = rules->pdata[i];
      if (rule->gap > 0 && !rule_is_suspended (rule) && rule_covers_job (rule, job))
        return TRUE;
    }
  return FALSE;
}
