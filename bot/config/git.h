#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} GitConfig;

extern const Section git_section;
