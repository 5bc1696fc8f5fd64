#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} CiConfig;

extern const Section ci_section;
