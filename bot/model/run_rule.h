/* The one rule for which runs count and which failed. Every failure rate comes from here. */
#pragma once

#include "bot/model/count.h"
#include "bot/model/run.h"

/* What a run with @result adds to a failure rate. An aborted run adds nothing. One that the CI system could
 * not finish has failed. */
Count run_result_count (RunResult result);

/* Whether @run tells of the product, so that it is tallied: it is not aborted, tested merged code, and does
 * not sum up other runs. Its own job's rate has it all the same. */
gboolean run_is_counted (const Run *run);

gboolean run_has_failed (const Run *run);

/* Whether @run failed with so much of its report missing that a fault may have gone unseen. @usual_tests is
 * the number of tests in its job's latest passing run. */
gboolean run_is_blind (const Run *run, int usual_tests);

/* Whether a job's runs pass despite a test's failure. @passes counts its passing runs, and those of them in
 * which the test failed: it takes @share of them, and more than one. */
gboolean run_passes_despite (Count passes, double share);
