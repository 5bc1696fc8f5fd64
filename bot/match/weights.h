/* Fitted by tests/tuning/fit.py, which writes this file. All are log odds. */
#pragma once

#include "bot/match/likeness.h"

static const double rank_weights[N_FEATURES] = {
  [FEATURE_COSINE] = 6.54,        [FEATURE_COVERAGE] = 3.27,      [FEATURE_DETAILS] = 3.87,
  [FEATURE_DISCUSSED] = 1.96,     [FEATURE_IN_SUMMARY] = 1.41,    [FEATURE_FIRST_MESSAGE] = 2.06,
  [FEATURE_LINE_COVERAGE] = 1.09, [FEATURE_OTHER_TRACE] = -2.68,  [FEATURE_SAME_TEST] = 2.68,
  [FEATURE_OTHER_TEST] = -3.16,   [FEATURE_NAME_IN_LINE] = -1.12, [FEATURE_NAME_IN_TEST] = -3.25,
};

#define CONFIDENCE_BIAS (-4.67)
#define CONFIDENCE_PER_MARGIN (0.42)
#define CONFIDENCE_PER_SCORE (0.24)
#define CONFIDENCE_PER_LINE_COVERAGE (2.36)
#define CONFIDENCE_PER_NAME_IN_TEST (-4.57)
