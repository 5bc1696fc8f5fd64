/* How `regbot serve` works. Each source has its own poll_interval. */
#pragma once

#include "bot/config/setting.h"

typedef enum
{
  LOG_TEXT,
  LOG_JSON,
} LogFormat;

typedef struct
{
  LogFormat log_format;
  gint64 announce_interval; /* news is gathered for this long, and goes out as one message */
  gint64 max_backoff;       /* the longest wait after failures */
} ServiceConfig;

extern const Section service_section;
