#include "bot/config/http.h"

static const Setting settings[] = {
  { 0 },
};

const Section http_section = { settings, sizeof (HttpConfig) };
