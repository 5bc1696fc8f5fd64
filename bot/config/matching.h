#pragma once

#include "bot/config/setting.h"

typedef struct
{
  gint64 closed_within;   /* a closed bug is matched for this long */
  double link_confidence; /* from which a match is linked unattended */
} MatchingConfig;

extern const Section matching_section;
