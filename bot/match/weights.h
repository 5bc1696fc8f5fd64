/* Fitted by tests/tuning/fit.py, which writes this file. All are log odds. */
#pragma once

#include "bot/match/likeness.h"

static const double rank_weights[N_FEATURES] = {
  [FEATURE_COSINE] = 6.58,        [FEATURE_COVERAGE] = 3.33,      [FEATURE_DETAILS] = 3.86,
  [FEATURE_DISCUSSED] = 1.84,     [FEATURE_IN_SUMMARY] = 1.41,    [FEATURE_FIRST_MESSAGE] = 2.03,
  [FEATURE_LINE_COVERAGE] = 1.05, [FEATURE_OTHER_TRACE] = -2.66,  [FEATURE_SAME_TEST] = 2.75,
  [FEATURE_OTHER_TEST] = -3.11,   [FEATURE_NAME_IN_LINE] = -1.49, [FEATURE_NAME_IN_TEST] = -3.22,
};

#define CONFIDENCE_BIAS (-4.61)
#define CONFIDENCE_PER_MARGIN (0.41)
#define CONFIDENCE_PER_SCORE (0.25)
#define CONFIDENCE_PER_LINE_COVERAGE (2.22)
#define CONFIDENCE_PER_NAME_IN_TEST (-4.54)
