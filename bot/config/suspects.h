/* The `suspects` section: the vocabulary with which changes are held against failures. */
#pragma once

#include "bot/config/setting.h"

typedef struct
{
  GStrv everyday_words;
  GStrv outage_phrases;
  GStrv harmless_paths; /* globs; the last that fits decides, and "!" negates */
  GStrv name_affixes;   /* left off both ends of a repository's or image's name before it is looked for */
  GStrv component_tags; /* how a tag in a test's name begins that names its component */
} SuspectsConfig;

extern const Section suspects_section;
