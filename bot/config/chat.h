#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} ChatConfig;

extern const Section chat_section;
