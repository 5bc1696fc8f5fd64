/* Whether to declare a risk on updates. It is advice: only people decide. A pure function. */
#pragma once

#include "bot/config/impact.h"
#include "bot/measure/measurements.h"

typedef struct
{
  Count rate;
  Regression regression;
  gboolean upgrades_spared; /* only installs fail, and enough upgrades ran to show it */
} RiskFacts;

typedef struct
{
  const char *verdict; /* declare-risk, do-not-declare or need-more-runs */
  const char *reason;
} Recommendation;

Recommendation recommendation_make (const ImpactConfig *config, RiskFacts facts);
