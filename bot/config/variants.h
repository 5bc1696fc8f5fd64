#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} VariantConfig;

extern const Section variant_section;
