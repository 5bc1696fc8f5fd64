#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} MatchingConfig;

extern const Section matching_section;
