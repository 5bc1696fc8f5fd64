/* Measured by tests/tuning/calibrate.py, which writes this file. */
#pragma once

#include "bot/model/link.h"

static const double calibrated_confidence[N_BASES] = {
  [BASIS_CAUSE_AND_TEST] = 0.97, [BASIS_CAUSE] = 0.95, [BASIS_LINE] = 0.9,
  [BASIS_VALUES] = 0.85,         [BASIS_NAME] = 0.85,  [BASIS_SEARCH] = 0.8,
};
