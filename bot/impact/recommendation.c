#include "bot/impact/recommendation.h"

#define DECLARE "declare-risk"
#define DO_NOT_DECLARE "do-not-declare"
#define NEED_MORE_RUNS "need-more-runs"

Recommendation
recommendation_make (const ImpactConfig *config, RiskFacts facts)
{
  Interval interval = wilson_interval (facts.rate);
  if (facts.regression == REGRESSION_NO)
    return (Recommendation){ DO_NOT_DECLARE, "no-regression" };

  /* No match may only mean that no job tries what the reporter did. */
  if (facts.rate.matched == 0)
    return (Recommendation){ NEED_MORE_RUNS, "no-matches" };
  if (facts.rate.runs < config->min_runs)
    return (Recommendation){ NEED_MORE_RUNS, "too-few-runs" };
  if (facts.upgrades_spared)
    return (Recommendation){ DO_NOT_DECLARE, "installs-only" };
  if (interval.high < config->declare_rate)
    return (Recommendation){ DO_NOT_DECLARE, "rare" };
  if (interval.low < config->declare_rate)
    return (Recommendation){ NEED_MORE_RUNS, "rate-unclear" };
  if (facts.regression == REGRESSION_UNKNOWN)
    return (Recommendation){ NEED_MORE_RUNS, "regression-unknown" };
  return (Recommendation){ DECLARE, "frequent-regression" };
}
