#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} ComponentConfig;

extern const Section component_section;
