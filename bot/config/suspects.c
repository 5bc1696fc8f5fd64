#include "bot/config/suspects.h"

static const Setting settings[] = {
  { SETTING (SuspectsConfig, everyday_words, SETTING_TEXTS), .fallback = "@defaults/everyday-words.yaml" },
  { SETTING (SuspectsConfig, outage_phrases, SETTING_TEXTS), .fallback = "@defaults/outage-phrases.yaml" },
  { SETTING (SuspectsConfig, harmless_paths, SETTING_TEXTS), .fallback = "@defaults/harmless-paths.yaml" },
  { SETTING (SuspectsConfig, name_affixes, SETTING_TEXTS), .fallback = "@defaults/name-affixes.yaml" },
  { SETTING (SuspectsConfig, component_tags, SETTING_TEXTS), .fallback = "@defaults/component-tags.yaml" },
  { 0 },
};

const Section suspects_section = { settings, sizeof (SuspectsConfig) };
