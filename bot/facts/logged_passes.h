/* A failed run with no test report is inconclusive, since it may have broken off before the subject's test.
 * But most runners print each test that passes. */
#pragma once

#include "bot/facts/assessment.h"
#include "bot/model/tested_runs.h"

/* For a subject whose test no report names: counts as clean those runs with the fix whose log says that the
 * test passed. @tested are the runs of its release. */
gboolean logged_passes_count (Bot *bot, Assessment *assessment, const TestedRuns *tested, GError **error);
