#include "bot/config/tracker.h"

static const Setting settings[] = {
  { 0 },
};

const Section tracker_section = { settings, sizeof (TrackerConfig) };
