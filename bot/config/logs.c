#include "bot/config/logs.h"

static const Setting settings[] = {
  { 0 },
};

const Section logs_section = { settings, sizeof (LogsConfig) };
