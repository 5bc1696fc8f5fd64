/* Founding, finding, merging and parting clusters, for bot/match/. Call whatever writes inside a transaction.
 * What is returned belongs to the caller. A Cluster from here has no counts, unless a function says so. */
#pragma once

#include "bot/model/cluster.h"
#include "bot/model/occurrence.h"
#include "bot/ports/store.h"
#include "bot/text/same.h"

/* The ids (strings) of the clusters filed under @key; none if those are over @limit. */
GPtrArray *store_clusters_by_key (Store *store, gint64 key, guint limit, GError **error);

/* The cluster with this very id, merged or not, with its exemplar. Sets @out_cluster to NULL if there is
 * none. */
gboolean store_cluster_row (Store *store, const char *id, Cluster **out_cluster, GError **error);

/* The id of the cluster that has taken @id over, or else @id. */
char *store_cluster_root (Store *store, const char *id, GError **error);

/* Adds @cluster, and files it under @keys (gint64). */
gboolean store_cluster_add (Store *store, const Cluster *cluster, GArray *keys, GError **error);

/* Takes the title, signature, sample and test of @cluster. */
gboolean store_cluster_describe (Store *store, const Cluster *cluster, GError **error);

/* @mark may be NULL. */
gboolean store_cluster_mark (Store *store, const char *id, const char *mark, const char *actor,
                             const char *reason, GError **error);

gboolean store_symptom_set_cluster (Store *store, SymptomId symptom, const char *cluster, GError **error);

/* Notes the log line that @id's runs start with, or 0 for none. */
gboolean store_cluster_set_cause (Store *store, const char *id, SymptomId cause, GError **error);

/* Up to @limit other Clusters that have a cause, with it and their runs. Those whose cause ends like @cause
 * come first, and then the largest. */
GPtrArray *store_clusters_with_causes (Store *store, const char *id, SymptomId cause, int limit,
                                       GError **error);

typedef struct
{
  gint64 within; /* seconds between the two clusters' first runs */
  gint64 quiet;  /* seconds for which a job that they share had run before */
  int min_runs;
  int limit;
} TwinTerms;

/* The unmarked Clusters of @cluster's test that meet @terms; the largest first, with their runs. Not those
 * with a cause, if @cluster has one. */
GPtrArray *store_clusters_begun_with (Store *store, const Cluster *cluster, const TwinTerms *terms,
                                      GError **error);

/* The Cluster that shares the most runs with @id, with its runs, as an array of one or none; and how many
 * they share. */
GPtrArray *store_cluster_companion (Store *store, const char *id, gint64 *out_shared, GError **error);

/* The Clusters, with their runs, that stand for those of @template, the largest first; and the RunValues
 * of their latest @runs, the oldest first. */
GPtrArray *store_template_clusters (Store *store, const char *template, GError **error);
GArray *store_template_history (Store *store, const char *template, int runs, GError **error);

/* The Clusters that were merged into @id, directly or not. */
GPtrArray *store_cluster_members (Store *store, const char *id, GError **error);

/* How the runs of a merged cluster, with those that it took in, stand to the runs of the rest. */
typedef struct
{
  int own, rest, shared;
  int own_with_logs, own_with_cause; /* whose journals or pod logs show an unusual fault */
  int since_own, since_rest;         /* runs of the one since the other last struck */
} MergeCounts;

gboolean store_merge_counts (Store *store, const char *member, MergeCounts *out_counts, GError **error);

/* Has @from join @into, for @reason, and unsettles its runs. With no @into, it stands alone again. */
gboolean store_cluster_merge (Store *store, const char *from, const char *into, const char *reason,
                              GError **error);

/* Notes that a person has parted @id from the others that have @group. */
gboolean store_cluster_set_apart (Store *store, const char *id, const char *group, GError **error);

/* After everything was read anew: the ids (strings) of the old clusters that wait for their runs, those that
 * people marked or linked first; the Clusters that have the runs of one of them now, the most first; and the
 * end of that wait. */
GPtrArray *store_former_clusters (Store *store, GError **error);
GPtrArray *store_cluster_heirs (Store *store, const char *former, GError **error);
gboolean store_former_cluster_done (Store *store, const char *former, GError **error);

/* Whether a person has linked or unlinked @id. */
gboolean store_cluster_is_corrected (Store *store, const char *id, gboolean *out_corrected, GError **error);
