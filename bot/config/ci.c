#include "bot/config/ci.h"

static const Setting settings[] = {
  { 0 },
};

const Section ci_section = { settings, sizeof (CiConfig) };
