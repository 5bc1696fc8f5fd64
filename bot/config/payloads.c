#include "bot/config/payloads.h"

static const Setting settings[] = {
  { 0 },
};

const Section payloads_section = { settings, sizeof (PayloadsConfig) };
