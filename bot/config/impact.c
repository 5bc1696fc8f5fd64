#include "bot/config/impact.h"

static const Setting settings[] = {
  { 0 },
};

const Section impact_section = { settings, sizeof (ImpactConfig) };
