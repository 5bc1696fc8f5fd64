#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
} TrackerConfig;

extern const Section tracker_section;
