#include "bot/config/actions.h"

static const Setting settings[] = {
  { 0 },
};

const Section actions_section = { settings, sizeof (ActionsConfig) };
