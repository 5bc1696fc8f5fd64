/* Finding, founding and merging clusters. */
#pragma once

#include "bot/ports/store_settle.h"

/* What a cluster is known by. All borrowed. */
typedef struct
{
  const char *headline; /* may be empty */
  const char *test;     /* or NULL */
  const char *job;      /* names a cluster that has neither */
} ClusterSeed;

/* Inside a transaction. The first gives the id of the cluster that @seed belongs to, or NULL. The second
 * founds one, with @sample, the headline as printed, or NULL. The caller frees the ids. */
gboolean cluster_find (Store *store, const ClusterSeed *seed, char **out_id, GError **error);
char *cluster_found (Store *store, const ClusterSeed *seed, const char *sample, GError **error);

/* Masks every cluster's sample afresh, so that ids outlast a new MASK_VERSION. Inside a transaction. */
gboolean clusters_rederive (Store *store, GError **error);

/* Among the clusters that changed since the last call, merges those with one cause in their logs, and those
 * that always strike together. It leaves their runs unsettled. */
gboolean clusters_merge (Store *store, GError **error);
