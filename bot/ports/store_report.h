/* Counts for the weekly report, over the runs that run_is_counted() and that finished
 * from @start up to, but without, @end. */
#pragma once

#include "bot/model/subject.h"
#include "bot/ports/store.h"

/* [{job, release, variants, runs, failed, previous_runs, previous_failed}], one for each job and set of
 * variants. The previous ones are from @previous_start up to @start. */
json_object *store_report_jobs (Store *store, gint64 previous_start, gint64 start, gint64 end,
                                GError **error);

/* {runs, failed, by_bug, by_mark, unmatched}. Of the failed runs: those linked to a bug, the others that are
 * in a marked cluster, and those that the matcher has yet to look at. */
json_object *store_report_totals (Store *store, gint64 start, gint64 end, GError **error);

/* [{bug, cluster, runs, jobs, previous_runs, earlier}] for the subjects with runs in either period, the most
 * runs first. `earlier` says that it has any such run at all before @start. */
json_object *store_report_subjects (Store *store, SubjectKind kind, gint64 previous_start, gint64 start,
                                    gint64 end, GError **error);

/* [{bug, runs: 0, previous_runs: 0, seen}] for the bugs that were closed in the period, those that CI has
 * ever seen first. */
json_object *store_report_closed_bugs (Store *store, gint64 start, gint64 end, GError **error);

/* [{payload, phase, runs, failed}] for the payloads or commits tested, the largest share of failures first.
 */
json_object *store_report_payloads (Store *store, gint64 start, gint64 end, GError **error);

/* [{bug, cluster, runs}]: what the failed runs of @payload count toward, the most runs first. */
json_object *store_report_causes (Store *store, const char *payload, gint64 start, gint64 end,
                                  GError **error);

/* [{test, runs, jobs, others}] for the @limit tests that most often failed and then passed within a run, in
 * @min_runs or more. One test stands for the `others` that did so in just the same runs. */
json_object *store_report_flakes (Store *store, gint64 start, gint64 end, int min_runs, int limit,
                                  GError **error);
