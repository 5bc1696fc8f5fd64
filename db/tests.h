/* What the files that store tests and their results share. */
#pragma once

#include "bot/ports/store_tests.h"

/* The id of the test with this @name, which is added if it is new. */
gboolean tests_add (Store *store, const char *name, TestId *out_test, GError **error);

/* Makes the store forget the ids that it has looked up, if tests were deleted since. */
gboolean tests_refresh_ids (Store *store, GError **error);

/* Sets @out_tests to the id of each of @quiet's cases. */
gboolean tests_add_quiet (Store *store, const QuietCases *quiet, TestId *out_tests, GError **error);

/* Deletes the tests that no run has. */
gboolean tests_delete_unused (Store *store, GError **error);

/* Stores the results of @run, whose failures are stored. @quiet may be NULL. Unless it is 0, @earlier is the
 * same run before it gained files, whose passes and skips still hold. */
gboolean test_results_add (Store *store, const Run *run, const QuietCases *quiet, RunId earlier,
                           GError **error);

/* Fails if any run's results cannot be read. */
gboolean test_results_check (Store *store, GError **error);

typedef void (*TestTimeFunc) (TestId test, guint16 time, gpointer data);

/* Gives each PackedTime that is known of @run, which has @results. */
gboolean test_times_walk (Store *store, RunId run, const TestResults *results, TestTimeFunc func,
                          gpointer data, GError **error);

/* SQL for whether no test is missing from the row `x` of test_results. */
#define RESULTS_ARE_WHOLE                                                                                    \
  "x.whole AND NOT EXISTS (SELECT 1 FROM runs INDEXED BY partial_runs WHERE id = x.run AND partial)"
