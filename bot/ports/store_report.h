/* Counts for the weekly report, over the periodic and postsubmit runs that were not aborted and that finished
 * from @start up to, but without, @end. */
#pragma once

#include "bot/ports/store.h"

/* [{job, release, variants, runs, failed, previous_runs, previous_failed}], one for each job and set of
 * variants. The previous ones are from @previous_start up to @start. */
json_object *store_report_jobs (Store *store, gint64 previous_start, gint64 start, gint64 end,
                                GError **error);

/* {runs, failed, by_bug, by_mark, unmatched}. Of the failed runs: those linked to a bug, the others that are
 * in a marked cluster, and those that the matcher has yet to look at. */
json_object *store_report_totals (Store *store, gint64 start, gint64 end, GError **error);

/* [{bug, runs, previous_runs, earlier}] for the bugs with runs in either period, the most runs first.
 * `earlier` says that it has any run at all before @start. */
json_object *store_report_bugs (Store *store, gint64 previous_start, gint64 start, gint64 end,
                                GError **error);
