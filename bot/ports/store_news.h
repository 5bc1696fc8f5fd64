/* What happened after @since and by @now. The cost follows the runs of that time. What is returned belongs to
 * the caller, and includes restricted bugs. */
#pragma once

#include "bot/model/run.h"
#include "bot/ports/store.h"

/* [{job, release}] for those whose latest two counted runs failed. */
json_object *store_failing_jobs (Store *store, gint64 since, gint64 now, GError **error);

/* [{run, finished, failed}] for the latest @limit counted runs of @job in @release, the latest first. */
json_object *store_job_history (Store *store, const char *job, const char *release, gint64 now, int limit,
                                GError **error);

/* [{bug, cluster, runs}] for the bugs and unmarked clusters whose first counted run came in that time, and
 * that have several; most runs first. */
json_object *store_new_subjects (Store *store, gint64 since, gint64 now, GError **error);

/* [{name, created}] for the rejected payloads that were built or last tested in that time, the newest
 * first. */
json_object *store_rejected_payloads (Store *store, gint64 since, gint64 now, GError **error);

/* The ids (gint64) of the bugs with runs that a change of that time names as fixed, whose state changed then,
 * or whose fix a person has named; most runs first. */
GArray *store_bugs_maybe_fixed (Store *store, gint64 since, gint64 now, GError **error);
