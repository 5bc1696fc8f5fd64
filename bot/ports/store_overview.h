/* Short lists for the dashboard, read from tallies by UTC day, so that their cost does not follow the number
 * of runs. A day counts from the epoch. Runs that finished after @now are not seen. Restricted bugs are
 * included. What is returned belongs to the caller. */
#pragma once

#include "bot/model/subject.h"
#include "bot/ports/store.h"

/* [{date, runs, failed}] for every day from @first_day to that of @now, over the runs that rates count. */
json_object *store_run_days (Store *store, gint64 first_day, gint64 now, GError **error);

/* [{date, runs}] in the same way, over the runs of @subject. */
json_object *store_subject_days (Store *store, Subject subject, gint64 first_day, gint64 now, GError **error);

/* The finish of the earliest stored run, or 0. */
gboolean store_first_finish (Store *store, gint64 *out_time, GError **error);

/* [{bug, cluster, title, mark, runs}] for those with the most runs from @first_day on. */
json_object *store_top_subjects (Store *store, SubjectKind kind, gint64 first_day, gint64 now, int limit,
                                 GError **error);

/* What the latest decision on a bug found: that @matched of @runs with its fix failed. Borrows its strings.
 */
typedef struct
{
  const char *release;
  const char *payload; /* the first with the fix */
  int runs, matched;
} FailedFix;

/* NULL says that the bug has no such fix. What a replay finds is kept apart. */
gboolean store_failed_fix_set (Store *store, BugId bug, const FailedFix *fix, GError **error);

/* [{bug, release, fix_payload, runs, matched}] for those with runs from @first_day on, most failures first.
 */
json_object *store_failed_fixes (Store *store, gint64 first_day, gint64 now, int limit, GError **error);

/* The ids (gint64) of the open bugs that have one of @keywords, an array of strings; newest first. */
GArray *store_open_bugs_with (Store *store, json_object *keywords, GError **error);

/* The ids (gint64) of the newest actions in @states, an array of names, below @before unless that is 0. */
GArray *store_action_ids (Store *store, json_object *states, gint64 before, int limit, GError **error);

/* [{stopped_by, stopped}], with one element if a person rejected or undid @action. */
json_object *store_action_stopper (Store *store, gint64 action, GError **error);
