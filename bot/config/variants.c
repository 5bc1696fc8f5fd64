#include "bot/config/variants.h"

static const Setting settings[] = {
  { SETTING (VariantConfig, variant, SETTING_TEXT), .required = TRUE },
  { SETTING (VariantConfig, value, SETTING_TEXT), .required = TRUE },
  { SETTING (VariantConfig, match, SETTING_TEXT), .fallback = "'^'" },
  { SETTING (VariantConfig, text, SETTING_TEXT), .fallback = "'{job}'" },
  { 0 },
};

GRegex *
variant_config_compile (const VariantConfig *rule, GError **error)
{
  return g_regex_new (rule->match, G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, error);
}

static gboolean
check (gconstpointer values, GError **error)
{
  const VariantConfig *rule = values;
  g_autoptr (GRegex) regex = variant_config_compile (rule, error);
  return regex != NULL && g_regex_check_replacement (rule->value, NULL, error);
}

const Section variant_section = { settings, sizeof (VariantConfig), check };
