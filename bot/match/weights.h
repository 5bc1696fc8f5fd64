/* Fitted by tests/tuning/fit.py, which writes this file. All are log odds. */
#pragma once

#include "bot/match/likeness.h"

static const double rank_weights[N_FEATURES] = {
  [FEATURE_COSINE] = 4.81,        [FEATURE_COVERAGE] = 3.17,      [FEATURE_DETAILS] = 4.53,
  [FEATURE_DISCUSSED] = 1.90,     [FEATURE_IN_SUMMARY] = 2.93,    [FEATURE_SUMMARY_ECHO] = -3.08,
  [FEATURE_FIRST_MESSAGE] = 2.08, [FEATURE_LINE_COVERAGE] = 1.43, [FEATURE_OTHER_TRACE] = -3.08,
  [FEATURE_SAME_TEST] = 2.12,     [FEATURE_OTHER_TEST] = -3.78,   [FEATURE_NAME_IN_LINE] = -1.54,
  [FEATURE_NAME_IN_TEST] = -3.50, [FEATURE_STEMS] = 3.56,         [FEATURE_TOPIC] = 5.61,
};

#define CONFIDENCE_BIAS (-4.67)
#define CONFIDENCE_PER_MARGIN (0.44)
#define CONFIDENCE_PER_SCORE (0.18)
#define CONFIDENCE_PER_LINE_COVERAGE (2.52)
#define CONFIDENCE_PER_NAME_IN_TEST (-5.09)
