/* Fitted by tests/tuning/fit.py, which writes this file. All are log odds. */
#pragma once

#include "bot/match/likeness.h"

static const double rank_weights[N_FEATURES] = {
  [FEATURE_COSINE] = 6.63,        [FEATURE_COVERAGE] = 3.32,      [FEATURE_DETAILS] = 3.89,
  [FEATURE_DISCUSSED] = 2.06,     [FEATURE_IN_SUMMARY] = 1.36,    [FEATURE_FIRST_MESSAGE] = 2.01,
  [FEATURE_LINE_COVERAGE] = 1.00, [FEATURE_OTHER_TRACE] = -2.54,  [FEATURE_SAME_TEST] = 3.33,
  [FEATURE_OTHER_TEST] = -2.97,   [FEATURE_NAME_IN_LINE] = -1.56, [FEATURE_NAME_IN_TEST] = -3.00,
};

#define CONFIDENCE_BIAS (-4.61)
#define CONFIDENCE_PER_MARGIN (0.44)
#define CONFIDENCE_PER_SCORE (0.22)
#define CONFIDENCE_PER_LINE_COVERAGE (2.54)
#define CONFIDENCE_PER_NAME_IN_TEST (-4.74)
