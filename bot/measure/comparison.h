/* Whether a fault is a regression: its onset, and the previous release. */
#pragma once

#include "bot/measure/findings.h"

/* Reads the scope, rate and onset of @findings. @previous may be NULL. */
Comparison comparison_judge (const Tallies *tallies, const Findings *findings, const Tallies *previous);
