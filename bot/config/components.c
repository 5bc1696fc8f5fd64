#include "bot/config/components.h"

static const Setting settings[] = {
  { 0 },
};

const Section component_section = { settings, sizeof (ComponentConfig) };
