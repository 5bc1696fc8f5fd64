/* What passing runs and unrelated failures have taught. Call whatever writes inside a transaction. What is
 * returned belongs to the caller. An empty job stands for the whole site. */
#pragma once

#include "bot/model/occurrence.h"
#include "bot/ports/store.h"

/* The jobs (strings) that have runs with ids above @after, and the highest id. */
GPtrArray *store_jobs_with_new_runs (Store *store, RunId after, RunId *out_last, GError **error);

/* The RunIds of @job's latest @limit passing runs that have logs. */
GArray *store_passing_sample (Store *store, const char *job, int limit, GError **error);

/* Sets @out_patterns to NULL for a run that has none stored. */
gboolean store_patterns_get (Store *store, RunId run, char **out_patterns, GError **error);
gboolean store_patterns_put (Store *store, RunId run, const char *patterns, GError **error);

typedef enum
{
  BASELINE_CURRENT,
  BASELINE_OUTDATED,
  BASELINE_MISTAKEN, /* it was learnt from a run that has since turned out not to have passed */
} BaselineState;

/* How the stored baseline stands to @sample (RunId). */
gboolean store_baseline_state (Store *store, const char *job, const GArray *sample, BaselineState *out_state,
                               GError **error);

/* Also forgets the patterns of @job's runs outside @sample. With an empty @sample the job has no baseline. */
gboolean store_baseline_put (Store *store, const char *job, const GArray *sample, GBytes *entries,
                             GError **error);

/* Empty if there is none. */
GBytes *store_baseline_get (Store *store, const char *job, GError **error);

/* The TestIds that fail, without passing too, in so many of @job's latest @runs passing runs that
 * run_passes_despite() them. */
GArray *store_tests_failing_in_passes (Store *store, const char *job, int runs, double share, GError **error);

/* The Symptoms of @job's runs, with id, sample and main_number. For the whole site: those that have a bug, in
 * jobs with no baseline of their own. */
GPtrArray *store_job_symptoms (Store *store, const char *job, GError **error);

/* Has @job's runs read again: those that show @symptom, or with 0 all that failed. */
gboolean store_job_reread (Store *store, const char *job, SymptomId symptom, GError **error);

/* The LineHashes that are scaffolding here. Adding one leaves the failures that it led undecided. */
GArray *store_scaffolding_list (Store *store, GError **error);
gboolean store_scaffolding_add (Store *store, LineHash line, gint64 now, GError **error);

/* The main lines of the unsettled runs' failures that have a rival. */
GArray *store_rivalled_lines (Store *store, GError **error);

/* The Symptom.rival of each of the latest @runs that @line leads a failure of. */
GArray *store_line_rivals (Store *store, LineHash line, int runs, GError **error);

/* Forgets the scaffolding that was learnt before @before, the baselines of jobs that have no runs left, and
 * the clusters that nothing refers to. */
gboolean store_triage_prune (Store *store, gint64 before, GError **error);

/* Forgets all that was derived from text, except links and clusters, and notes where runs were. */
gboolean store_triage_reset (Store *store, GError **error);
