/* Whether a fix worked, judged by the payloads that runs tested and never by when they ran. */
#pragma once

#include "bot/measure/measurements.h"

/* For a fix that has merged. Reads the scope, exposed runs and onset of @measurements. */
FixStatus fix_status_judge (const Tallies *tallies, const Measurements *measurements);
