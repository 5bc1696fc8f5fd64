/* The `variants` section: rules in order. templates/defaults/variants.yaml explains them. */
#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *variant;
  const char *value;
  const char *match;
  const char *text;
} VariantConfig;

extern const Section variant_section;

GRegex *variant_config_compile (const VariantConfig *rule, GError **error);
