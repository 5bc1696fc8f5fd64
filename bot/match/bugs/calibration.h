/* Measured by tests/tuning/calibrate.py, which writes this file. */
#pragma once

#include "bot/model/link.h"

static const double calibrated_confidence[N_BASES] = {
  [BASIS_CAUSE_AND_TEST] = 0.96, /* 150 of 150 */
  [BASIS_CAUSE] = 0.96,          /* 167 of 167 */
  [BASIS_LINE] = 0.84,           /* 9 of 9 */
  [BASIS_VALUES] = 0.84,         /* 11 of 11 */
  [BASIS_NAME] = 0.92,           /* 58 of 58 */
  [BASIS_SEARCH] = 0.80,         /* 0 of 0 */
};
