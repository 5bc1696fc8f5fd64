#include "bot/config/matching.h"

static const Setting settings[] = {
  { 0 },
};

const Section matching_section = { settings, sizeof (MatchingConfig) };
