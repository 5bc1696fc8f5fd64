#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} ImpactConfig;

extern const Section impact_section;
