#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} LogsConfig;

extern const Section logs_section;
