/* One entry of `components`: a component of the tracker, and what it owns. */
#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
  GStrv repos; /* org/name or URLs */
  GStrv namespaces;
  GStrv operators;
  GStrv tests; /* parts of test names, such as [sig-network], where * stands for anything */
} ComponentConfig;

extern const Section component_section;
