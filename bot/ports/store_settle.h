/* Writing a run's links and clusters, for bot/triage/. Call whatever writes inside a transaction. What is
 * returned belongs to the caller. */
#pragma once

#include "bot/model/finding.h"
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
gboolean store_finding_set_bug (Store *store, RunId run, SymptomId symptom, BugId bug, GError **error);

typedef struct
{
  int hits;
  int runs;
} Share;

/* Of a bug's latest @runs, those in which @test failed; of a symptom's, those linked to @bug. */
gboolean store_bug_test_share (Store *store, BugId bug, TestId test, int runs, Share *out_share,
                               GError **error);
gboolean store_symptom_bug_share (Store *store, SymptomId symptom, BugId bug, int runs, Share *out_share,
                                  GError **error);

/* Of a symptom's latest @runs, those in which every failure is vague. */
gboolean store_symptom_alone_share (Store *store, SymptomId symptom, int runs, Share *out_share,
                                    GError **error);

/* Arrays of Cluster, merged ones included, without counts. For the first, @id is that of the cluster which
 * took a merged one over. */
GPtrArray *store_clusters_by_key (Store *store, gint64 key, GError **error);
GPtrArray *store_clusters_all (Store *store, GError **error);

gboolean store_cluster_exists (Store *store, const char *id, gboolean *out_exists, GError **error);

/* Adds @cluster, or replaces its signature, and files it under @keys (gint64). */
gboolean store_cluster_put (Store *store, const Cluster *cluster, GArray *keys, GError **error);

/* @mark may be NULL. */
gboolean store_cluster_mark (Store *store, const char *id, const char *mark, const char *actor,
                             const char *reason, GError **error);

gboolean store_symptom_set_cluster (Store *store, SymptomId symptom, const char *cluster, GError **error);

/* Notes the log line that @id's runs start with, or 0 for none. */
gboolean store_cluster_set_cause (Store *store, const char *id, SymptomId cause, GError **error);

/* Other Clusters that have a cause, with it and their runs. Those whose cause ends like @cause come first. */
GPtrArray *store_clusters_with_causes (Store *store, const char *id, SymptomId cause, GError **error);

/* The unmarked Clusters of @cluster's test that have @min_runs and began @within seconds of it, in a job that
 * had long run without them; the largest first. Not those with a cause, if @cluster has one too. */
GPtrArray *store_clusters_begun_with (Store *store, const Cluster *cluster, gint64 within, int min_runs,
                                      GError **error);

/* The Cluster that shares the most runs with @id, as an array of one or none, and how many they share. */
GPtrArray *store_cluster_companion (Store *store, const char *id, gint64 *out_shared, GError **error);

/* Hands @from's symptoms to @into and unsettles its runs. @title, unless NULL, becomes @into's. */
gboolean store_cluster_merge (Store *store, const char *from, const char *into, const char *title,
                              GError **error);
