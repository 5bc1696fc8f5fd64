#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} PayloadsConfig;

extern const Section payloads_section;
