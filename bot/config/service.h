#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} ServiceConfig;

extern const Section service_section;
