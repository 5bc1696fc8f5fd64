#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} HttpConfig;

extern const Section http_section;
