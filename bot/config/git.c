#include "bot/config/git.h"

static const Setting settings[] = {
  { 0 },
};

const Section git_section = { settings, sizeof (GitConfig) };
