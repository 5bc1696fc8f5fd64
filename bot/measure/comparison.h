/* Whether a fault is a regression: its onset, and the previous release. */
#pragma once

#include "bot/measure/measurements.h"

/* Reads the scope, rate and onset of @measurements. @previous may be NULL. */
ReleaseComparison comparison_judge (const Tallies *tallies, const Measurements *measurements,
                                    const Tallies *previous);
