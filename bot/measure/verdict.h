/* Whether a fix worked, judged by the payloads that runs tested and never by when they ran. */
#pragma once

#include "bot/measure/findings.h"

/* For a fix that has merged. Reads the scope, exposed runs and onset of @findings. */
Verdict verdict_judge (const Tallies *tallies, const Findings *findings);
