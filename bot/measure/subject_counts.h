/* Counts one subject's runs into a release's tallies. The arrays are of CountedRun, by run. */
#pragma once

#include "bot/model/tallies.h"
#include "bot/model/tested_runs.h"

/* Adds @linked to the cells, and returns those of them that have one. */
GArray *subject_count_matches (Tallies *tallies, const GArray *linked);

/* Then, for a subject that shows in one @test, judges every other run by how that test fared in it:
 *
 *   it did not run          the run is not counted
 *   it failed               inconclusive, since a test fails for one reason at a time
 *   it passed               clean, even if the run broke off later
 *   that is not known       as before, and if clean, unconfirmed
 *
 * A clean run with only a log is confirmed where no run ever lists the test as passed, since such a site has
 * no better evidence. @failures are the runs in which @test failed. */
void subject_count_test (Tallies *tallies, GArray *matches, TestId test, GArray *failures,
                         const TestedRuns *tested);
