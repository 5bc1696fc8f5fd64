/* Reading how every test ended in every run. What is returned belongs to the caller. store_run_add () writes
 * it. */
#pragma once

#include "bot/model/test_results.h"
#include "bot/ports/store.h"

/* The id of the test with exactly this @name, as in Failure.test and Failure.test_id; 0 when there is none.
 */
gboolean store_test_id (Store *store, const char *name, TestId *out_test, GError **error);

/* Every outcome of @run. All are unknown if there is no such run, or it was stored without its results. */
TestResults *store_run_results (Store *store, RunId run, GError **error);

/* @results are borrowed, and those of the run at @index. */
typedef void (*TestResultsFunc) (guint index, const TestResults *results, gpointer data);

/* The same for each of @runs, an array of RunId, in their order. It takes a few microseconds for each. */
gboolean store_results_walk (Store *store, GArray *runs, TestResultsFunc func, gpointer data, GError **error);

/* An array of TestOutcome: that of @test in each of @runs, an array of RunId. */
GArray *store_test_outcomes (Store *store, TestId test, GArray *runs, GError **error);

/* An array of double by TestId: the median of the seconds that each test, or @only that one, took to pass in
 * @runs. Each job's latest few runs have times. It is DURATION_UNKNOWN where there are none, as for any id
 * past its end. */
GArray *store_test_usual_seconds (Store *store, GArray *runs, TestId only, GError **error);
