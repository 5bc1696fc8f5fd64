#include "bot/config/service.h"

static const Setting settings[] = {
  { SETTING (ServiceConfig, log_format, SETTING_CHOICE), CHOICES ("text", "json") },
  { SETTING (ServiceConfig, announce_interval, SETTING_DURATION), .fallback = "10m" },
  { SETTING (ServiceConfig, max_backoff, SETTING_DURATION), .fallback = "30m" },
  { 0 },
};

const Section service_section = { settings, sizeof (ServiceConfig) };
