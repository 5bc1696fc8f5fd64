/* Keeps a cluster's title true to its runs. */
#pragma once

#include "bot/match/triage.h"
#include "bot/model/cluster.h"

/* Titles @cluster, which has joined no other, by its cause, without the values that differ among its latest
 * runs. Inside a transaction. */
gboolean cluster_retitle (Triage *triage, const Cluster *cluster, GError **error);
