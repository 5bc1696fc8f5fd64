#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} ActionsConfig;

extern const Section actions_section;
