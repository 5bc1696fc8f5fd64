#include "bot/config/components.h"

static const Setting settings[] = {
  { SETTING (ComponentConfig, name, SETTING_TEXT), .required = TRUE },
  { SETTING (ComponentConfig, repos, SETTING_TEXTS) },
  { SETTING (ComponentConfig, namespaces, SETTING_TEXTS) },
  { SETTING (ComponentConfig, operators, SETTING_TEXTS) },
  { SETTING (ComponentConfig, tests, SETTING_TEXTS) },
  { 0 },
};

const Section component_section = { settings, sizeof (ComponentConfig) };
