/* Finding and founding the cluster of one cause. Inside a transaction; the caller frees the ids. */
#pragma once

#include "bot/match/state.h"
#include "bot/ports/store_clusters.h"

/* What a cluster is known by. All borrowed. */
typedef struct
{
  const char *test; /* or NULL */
  const char *text; /* as printed; may be empty */
  const char *job;  /* names a cluster that has neither */
} ClusterSeed;

/* Sets @out_id to the cluster of the same failure as @seed. If there is none, it founds one. */
gboolean cluster_find (Triage *triage, const ClusterSeed *seed, char **out_id, GError **error);

/* Sets the title, signature, sample and test of @cluster from @fault. @other is the same failure in another
 * run, or NULL. */
void cluster_describe (Cluster *cluster, const Fault *fault, const Fault *other);
