/* Symptoms and what was decided about them, for bot/match/. Call whatever writes inside a transaction. What
 * is returned belongs to the caller. */
#pragma once

#include "bot/model/correction.h"
#include "bot/model/match.h"
#include "bot/model/occurrence.h"
#include "bot/ports/store.h"

/* Replaces a run's Occurrences, adds their symptoms where those are new, and marks the run unsettled.
 * @surplus_keys (guint32) may be empty. */
gboolean store_occurrences_put (Store *store, RunId run, GPtrArray *occurrences, const GArray *surplus_keys,
                                GError **error);

/* The RunIds whose logs must be read again, in order; adding some; and taking off those up to @last. */
GArray *store_unread_runs (Store *store, int limit, GError **error);
gboolean store_runs_reread (Store *store, const GArray *runs, GError **error);
gboolean store_unread_done (Store *store, RunId last, GError **error);

/* Each calls @func with keys as Symptom.keys has them: for every decided symptom, or for every run that had
 * no room for some faults. */
typedef void (*KeysFunc) (gint64 id, const guint32 *keys, gsize count, gpointer data);
gboolean store_symptom_keys_walk (Store *store, KeysFunc func, gpointer data, GError **error);
gboolean store_surplus_keys_walk (Store *store, KeysFunc func, gpointer data, GError **error);

gboolean store_run_count_failures (Store *store, RunId run, gint64 *out_count, GError **error);

typedef enum
{
  OCCURRENCES_LINKABLE, /* decided for a bug, or to be decided for each job */
  OCCURRENCES_FAILURES,
} OccurrenceKind;

/* An array of Occurrence: failures in the reports' order, then log lines in time order. */
GPtrArray *store_occurrences_list (Store *store, RunId run, OccurrenceKind kind, GError **error);

/* Arrays of Symptom, with id, is_failure, test and sample. The second lists them all by id, from above
 * @after. */
GPtrArray *store_symptoms_undecided (Store *store, int limit, GError **error);
GPtrArray *store_symptoms_list (Store *store, SymptomId after, int limit, GError **error);

gboolean store_symptoms_any_decided (Store *store, gboolean *out_any, GError **error);

/* Mark for deciding again: some symptoms; those with @bug among their candidates; or all. The second also
 * unsettles the runs that people or rules linked to @bug, since it may have become a duplicate. */
gboolean store_symptoms_undecide (Store *store, GArray *ids, GError **error);
gboolean store_symptoms_undecide_bug (Store *store, BugId bug, GError **error);
gboolean store_symptoms_undecide_all (Store *store, GError **error);

/* Stores @symptom's headline and @match, and unsettles its runs if that changes anything for them. */
gboolean store_symptom_decide (Store *store, const Symptom *symptom, const Match *match,
                               const char *linked_by, GError **error);

/* An array of Link: the bug's side of each link that a symptom was decided for, unless it is held. */
GPtrArray *store_symptom_links (Store *store, SymptomId id, GError **error);

/* The bugs that a run's occurrences resemble without linking, best first:
 * [{bug, confidence, test, file, line, text, signature, quote, quoted_in, comment, basis, by_name, held:
 * {reason, hits, runs} or null}]. */
json_object *store_run_candidates (Store *store, RunId run, GError **error);

/* What matching last read in a bug, 0 for nothing, and when time alone will change that, 0 for never. */
typedef struct
{
  BugId bug;
  gint64 digest;
  gint64 due;
} MatchedBug;

gboolean store_matched_bug_digest (Store *store, BugId bug, gint64 *out_digest, GError **error);
gboolean store_matched_bug_put (Store *store, const MatchedBug *matched, GError **error);

/* The BugIds that changed after @revision or are due by @now. */
GArray *store_matched_bugs_stale (Store *store, gint64 revision, gint64 now, GError **error);

/* Also unsettles the run or the cluster that @correction names. */
gboolean store_correction_add (Store *store, const Correction *correction, GError **error);

/* An array of Correction, the latest first. A merged cluster is given as the one that took it over. */
GPtrArray *store_corrections_list (Store *store, GError **error);
gboolean store_corrections_last_id (Store *store, gint64 *out_id, GError **error);

/* An array of RunId: the last run before @run in its job, and the last in any job. Pull requests' runs are
 * passed over, as are those that failed before any test did. */
GArray *store_runs_just_before (Store *store, RunId run, GError **error);

/* Like store_symptom_links (), for the bugs that quote its message with other values, and are held back. */
GPtrArray *store_symptom_held_values (Store *store, SymptomId id, GError **error);

/* When its test first failed with this line in a run that is no pull request's; 0 if it never has. */
gboolean store_symptom_first_on_main (Store *store, const Symptom *symptom, gint64 *out_time, GError **error);
