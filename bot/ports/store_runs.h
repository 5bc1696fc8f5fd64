/* Reading stored runs and their failures. What is returned belongs to the caller, and arrays free their
 * elements. bot/ports/store_collect.h writes them. */
#pragma once

#include "bot/model/failure.h"
#include "bot/model/run.h"
#include "bot/ports/store.h"

/* ERROR_NOT_FOUND when there is no such run. */
Run *store_run_get (Store *store, RunId id, GError **error);

/* The run that a person means by JOB/BUILD, a build id alone, or the URL of its page or of a file under it.
 * ERROR_NOT_FOUND when there is none, and ERROR_USAGE when several jobs have that build id. */
Run *store_run_find (Store *store, const char *reference, GError **error);

/* A member left at 0 or NULL selects everything. */
typedef struct
{
  RunId after_id;      /* ids above this; the list is then in id order, as it is with @by_id */
  gboolean by_id;      /* otherwise the latest finish comes first */
  gint64 since;        /* finished after this */
  gint64 until;        /* finished at or before this: pass Bot.now */
  const char *job;     /* a name or a glob */
  const char *payload; /* an exact tag */
  const char *release;
  const char *result; /* from run_result_name () */
  const char *branch;
  gboolean without_presubmits;
  int limit;
} RunFilter;

/* An array of Run. */
GPtrArray *store_runs_list (Store *store, const RunFilter *filter, GError **error);

/* An array of Failure in the order of the reports, with flakes, informing tests and wrappers. */
GPtrArray *store_run_failures (Store *store, RunId run, GError **error);

/* ERROR_NOT_FOUND when there is no such failure. */
Failure *store_failure_get (Store *store, FailureId id, GError **error);

typedef struct
{
  char *job;
  char *source;
  json_object *variants;   /* of its latest run */
  int runs[RUN_ERROR + 1]; /* by RunResult */
  int partial;
  gint64 last_finished;
  gint64 mean_duration;
} JobTally;

/* An array of JobTally by name, over the runs that @filter's times, job and release select. */
GPtrArray *store_job_tallies (Store *store, const RunFilter *filter, GError **error);
