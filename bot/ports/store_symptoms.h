/* Routine lines, symptoms and what was decided about them, for bot/triage/. Call whatever writes inside a
 * transaction. What is returned belongs to the caller. */
#pragma once

#include "bot/match/matcher.h"
#include "bot/model/finding.h"
#include "bot/model/verdict.h"
#include "bot/ports/store.h"

gboolean store_routine_has (Store *store, LineHash line, gboolean *out_routine, GError **error);

/* Counts one more passing run that prints @line. At @needed runs it becomes routine: its findings go, and the
 * symptoms that rested on it are undecided. With @needed 0 that happens at once. */
gboolean store_routine_add (Store *store, LineHash line, int needed, gint64 now, gboolean *out_routine,
                            GError **error);

/* How many passing runs have logs, counting no further than @limit. */
gboolean store_passing_logs_count (Store *store, int limit, gint64 *out_count, GError **error);

/* Forgets the routine lines not met since @before, and the clusters that nothing refers to. */
gboolean store_triage_prune (Store *store, gint64 before, GError **error);

/* Forgets all that was derived from masked text, except links and clusters. */
gboolean store_triage_reset (Store *store, GError **error);

/* Stores a run's Findings, with their symptoms where those are new, and marks the run unsettled. */
gboolean store_findings_add (Store *store, RunId run, GPtrArray *findings, GError **error);

typedef enum
{
  FINDINGS_LINKABLE, /* decided for a bug, or to be decided for each job */
  FINDINGS_FAILURES,
  FINDINGS_FAULT_LINES, /* log lines that report a fault */
} FindingKind;

/* An array of Finding: failures in the reports' order, then log lines in time order. */
GPtrArray *store_findings_list (Store *store, RunId run, FindingKind kind, GError **error);

/* Arrays of Symptom, with id, test and sample. The second lists them all by id, from above @after. */
GPtrArray *store_symptoms_undecided (Store *store, int limit, GError **error);
GPtrArray *store_symptoms_list (Store *store, SymptomId after, int limit, GError **error);

gboolean store_symptoms_any_decided (Store *store, gboolean *out_any, GError **error);
gboolean store_symptoms_any_per_job (Store *store, gboolean *out_any, GError **error);

/* Mark for deciding again: some symptoms; those with @bug among their candidates; or all. The second also
 * unsettles the runs that people or rules linked to @bug, since it may have become a duplicate. */
gboolean store_symptoms_undecide (Store *store, GArray *ids, GError **error);
gboolean store_symptoms_undecide_bug (Store *store, BugId bug, GError **error);
gboolean store_symptoms_undecide_all (Store *store, GError **error);

/* Stores @symptom's headline and @match, and unsettles its runs if that changes anything for them. */
gboolean store_symptom_decide (Store *store, const Symptom *symptom, const Match *match,
                               const char *linked_by, GError **error);

/* An array of Link: the bug's side of each link that a symptom was decided for. */
GPtrArray *store_symptom_links (Store *store, SymptomId id, GError **error);

/* The bugs that a run's findings resemble without linking, best first:
 * [{bug, confidence, test, file, line, text, signature, quote, quoted_in, comment}]. */
json_object *store_run_candidates (Store *store, RunId run, GError **error);

/* The latest runs that a line links to a bug, where it stands in the console or beside a failure's headline.
 */
typedef struct
{
  int runs;
  int tests;     /* different tests that failed in them */
  int top_test;  /* runs in which the commonest of those failed */
  int top_cause; /* the same for the commonest root cause */
} LineCompany;

gboolean store_line_company (Store *store, LineHash line, int runs, LineCompany *out_company, GError **error);

/* The LineHashes that link the unsettled runs, where no person did. */
GArray *store_unsettled_evidence (Store *store, GError **error);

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

/* Also unsettles the run or the cluster that @verdict names. */
gboolean store_verdict_add (Store *store, const Verdict *verdict, GError **error);

/* An array of Verdict, the latest first. A merged cluster is given as the one that took it over. */
GPtrArray *store_verdicts_list (Store *store, GError **error);
gboolean store_verdicts_last_id (Store *store, gint64 *out_id, GError **error);
