/* The `policy` section: when regbot has something to say. `actions` decides whether it may say it. */
#pragma once

#include "bot/config/setting.h"

typedef struct
{
  gint64 summary_every; /* 0 for never */
  gint64 summary_runs;  /* the fewest new failures that are worth a summary */
  gint64 quiet_after;
  gint64 file_runs;
  gint64 file_after;
  const char *file_component; /* for a cluster whose evidence names no owner, or NULL */
  gint64 unblock_after;
} PolicyConfig;

extern const Section policy_section;
