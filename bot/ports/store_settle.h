/* Writing a run's links and clusters, for bot/match/. Call whatever writes inside a transaction. What is
 * returned belongs to the caller. */
#pragma once

#include "bot/model/occurrence.h"
#include "bot/ports/store_links.h"

/* The key of store_number_get () for the last run id that matching has read. */
#define TRIAGE_READ_CURSOR "triage.read_run"

/* What an unsettled run waits for. Every run gets its links before any gets its clusters, since which
 * failures a bug explains is judged by all the bug's runs. */
typedef enum
{
  SETTLE_LINKS,
  SETTLE_CLUSTERS,
} SettleStep;

/* Up to @limit RunIds, the oldest first. */
GArray *store_unsettled_runs (Store *store, SettleStep step, int limit, GError **error);
gboolean store_run_step_done (Store *store, RunId run, SettleStep step, GError **error);

/* Has the clusters of a symptom's runs worked out again, or of a bug's, unless those are over @max_runs. */
gboolean store_recluster_symptom (Store *store, SymptomId symptom, int max_runs, GError **error);
gboolean store_recluster_bug (Store *store, BugId bug, int max_runs, GError **error);

/* An array of Link. */
GPtrArray *store_rule_hits (Store *store, RunId run, GError **error);

/* Remove what @step wrote for @run. A link that names a cluster belongs to SETTLE_CLUSTERS. */
gboolean store_run_clear (Store *store, RunId run, SettleStep step, GError **error);

/* Adds a run to a bug, or with no bug to a cluster. A link that the run has already is kept. */
gboolean store_link_add (Store *store, const Link *link, GError **error);
gboolean store_occurrence_set_bug (Store *store, RunId run, SymptomId symptom, BugId bug, GError **error);

typedef struct
{
  int hits;
  int runs;
} Share;

/* Of a bug's latest @runs, those in which a test with @test_key failed; of a symptom's, those linked to @bug.
 */
gboolean store_bug_test_share (Store *store, BugId bug, LineHash test_key, int runs, Share *out_share,
                               GError **error);
gboolean store_symptom_bug_share (Store *store, SymptomId symptom, BugId bug, int runs, Share *out_share,
                                  GError **error);

/* Of a symptom's latest @runs, those in which every failure is vague. */
gboolean store_symptom_alone_share (Store *store, SymptomId symptom, int runs, Share *out_share,
                                    GError **error);
