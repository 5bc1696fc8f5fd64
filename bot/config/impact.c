#include "bot/config/impact.h"

#include "bot/util/error.h"

/* Shares that were rounded may add up to a little more than everything. */
#define MAX_TOTAL_SHARE 1.02

GRegex *
impact_pattern_compile (const char *pattern, GError **error)
{
  return g_regex_new (pattern, G_REGEX_CASELESS, 0, error);
}

/* 0.05 or 5%; negative for anything else. */
static double
parse_share (json_object *value)
{
  if (!json_object_is_type (value, json_type_string))
    return -1;
  const char *text = json_object_get_string (value);
  char *end = NULL;
  double number = g_ascii_strtod (text, &end);
  double share = g_str_equal (end, "%") ? number / 100 : number;
  return end != text && (*end == '\0' || g_str_equal (end, "%")) && share <= 1 ? share : -1;
}

double
impact_fleet_share (const ImpactConfig *config, const char *variant, const char *value)
{
  return parse_share (json_get (json_get (config->fleet, variant), value));
}

const char *
impact_promql (const ImpactConfig *config, const char *variant, const char *value)
{
  return json_get_string (json_get (config->promql, variant), value);
}

static gboolean
check_pattern (const char *key, const char *pattern, int groups, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GRegex) regex = impact_pattern_compile (pattern, &cause);
  if (regex == NULL)
    return fail (error, "%s: %s", key, cause->message);
  if (g_regex_get_capture_count (regex) < groups)
    return fail (error, "%s: \"%s\" needs parentheses around the part to report", key, pattern);
  return TRUE;
}

static gboolean
check_fleet (json_object *fleet, GError **error)
{
  json_object_object_foreach (fleet, variant, shares)
    {
      if (!json_object_is_type (shares, json_type_object))
        return fail (error, "fleet.%s must map values to shares, such as {gcp: 5%%}", variant);
      double total = 0;
      json_object_object_foreach (shares, value, share)
        {
          if (parse_share (share) < 0)
            return fail (error, "fleet.%s.%s must be a share such as 0.05 or 5%%, not %s", variant, value,
                         json_format (share));
          total += parse_share (share);
        }
      if (total > MAX_TOTAL_SHARE)
        return fail (error, "the shares of fleet.%s add up to %.0f%%, which is more than all", variant,
                     total * 100);
    }
  return TRUE;
}

static gboolean
check_promql (json_object *promql, GError **error)
{
  json_object_object_foreach (promql, variant, queries)
    {
      if (!json_object_is_type (queries, json_type_object))
        return fail (error, "promql.%s must map each value to a query", variant);
      json_object_object_foreach (queries, value, query)
        if (!json_object_is_type (query, json_type_string) || json_object_get_string_len (query) == 0)
          return fail (error, "promql.%s.%s must be a query, in quotes", variant, value);
    }
  return TRUE;
}

static gboolean
check_impact (gconstpointer values, GError **error)
{
  const ImpactConfig *config = values;
  return check_fleet (config->fleet, error) && check_promql (config->promql, error)
         && check_pattern ("hung_pattern", config->hung_pattern, 0, error)
         && check_pattern ("disruption_pattern", config->disruption_pattern, 1, error)
         && check_pattern ("workaround_pattern", config->workaround_pattern, 0, error);
}

static gboolean
check_operator (gconstpointer values, GError **error)
{
  return check_pattern ("pattern", ((const OperatorPattern *)values)->pattern, 1, error);
}

static const Setting operator_settings[] = {
  { SETTING (OperatorPattern, state, SETTING_TEXT), .required = TRUE },
  { SETTING (OperatorPattern, pattern, SETTING_TEXT), .required = TRUE },
  { 0 },
};

static const Section operator_section = { operator_settings, sizeof (OperatorPattern), check_operator };

static const Setting settings[] = {
  { SETTING (ImpactConfig, form, SETTING_CHOICE), CHOICES (IMPACT_FORM_NAMES), .fallback = "four-questions" },
  { SETTING (ImpactConfig, declare_rate, SETTING_FRACTION), .fallback = "5%" },
  { SETTING (ImpactConfig, min_runs, SETTING_COUNT), .fallback = "10" },
  { SETTING (ImpactConfig, upgrade_kinds, SETTING_TEXTS), .fallback = "@defaults/upgrade-kinds.yaml" },
  { SETTING (ImpactConfig, fleet, SETTING_MAP) },
  { SETTING (ImpactConfig, promql, SETTING_MAP) },
  { SETTING (ImpactConfig, hung_pattern, SETTING_TEXT), .fallback = "@defaults/hung-pattern.yaml" },
  { SETTING (ImpactConfig, disruption_pattern, SETTING_TEXT),
    .fallback = "@defaults/disruption-pattern.yaml" },
  { SETTING (ImpactConfig, operator_patterns, SETTING_LIST), .section = &operator_section,
    .fallback = "@defaults/operator-patterns.yaml" },
  { SETTING (ImpactConfig, workaround_pattern, SETTING_TEXT),
    .fallback = "'\\b(?:work(?:ed|s)?[ -]?around|mitigat(?:e|ed|ion)|to recover|recovered (?:by|after))'" },
  { 0 },
};

const Section impact_section = { settings, sizeof (ImpactConfig), check_impact };
