#include "bot/config/variants.h"

static const Setting settings[] = {
  { 0 },
};

const Section variant_section = { settings, sizeof (VariantConfig) };
