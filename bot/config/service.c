#include "bot/config/service.h"

static const Setting settings[] = {
  { 0 },
};

const Section service_section = { settings, sizeof (ServiceConfig) };
