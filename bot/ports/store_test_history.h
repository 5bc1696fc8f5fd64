/* What `test` and `tests` read beside the results. What is returned belongs to the caller. Only runs that
 * run_is_counted () are seen. */
#pragma once

#include "bot/model/failure.h"
#include "bot/model/history_runs.h"
#include "bot/ports/store_runs.h"

/* Adds the runs that @filter's times, job and release select to @tested, in no order. */
gboolean store_history_runs (Store *store, const RunFilter *filter, HistoryRuns *tested, GError **error);

/* When the last run of @release up to @until finished; 0 if it has none. */
gboolean store_release_last_finish (Store *store, const char *release, gint64 until, gint64 *out_time,
                                    GError **error);

/* Every test's name by TestId, with NULL in the gaps. */
GPtrArray *store_test_names (Store *store, GError **error);

/* Whether @test has failed, but only ever as a step or parent that repeats another failure. */
gboolean store_test_is_wrapper (Store *store, TestId test, gboolean *out_is_wrapper, GError **error);

/* [{bug, cluster, title, runs}], most runs first: what the failures of @test in @runs, an array of RunId, are
 * linked to or clustered in. A row has a bug, or else a cluster and its title. */
json_object *store_test_subjects (Store *store, TestId test, GArray *runs, GError **error);
