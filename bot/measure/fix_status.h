/* Whether a fix worked, judged by the payloads that runs tested and never by when they ran. */
#pragma once

#include "bot/measure/measurements.h"

/* For a fix that has merged. Reads the scope, exposed runs and onset of @measurements. */
FixStatus fix_status_judge (const Tallies *tallies, const Measurements *measurements);

/* Whether it is too early, but would be fixed if its unconfirmed runs counted. Runs that were stored without
 * their test results, as by earlier releases, are all unconfirmed. */
gboolean fix_status_lacks_only_confirmation (const FixStatus *status);
