#include "bot/config/network.h"

static const Setting settings[] = {
  { 0 },
};

const Section network_section = { settings, sizeof (NetworkConfig) };
