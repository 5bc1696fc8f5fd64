/* A merge of two clusters is a conclusion from their runs, which later runs or a person can undo. */
#pragma once

#include "bot/match/triage.h"
#include "bot/ports/store_clusters.h"

/* Among the clusters that changed since the last call, undoes the merges that no longer hold, makes those
 * that now do, settles their runs, and brings their titles up to date. Call it outside any transaction. */
gboolean clusters_review (Triage *triage, GError **error);

/* After everything was read anew, hands each old cluster's id, mark and links on to the runs that it had. It
 * leaves those unsettled. Likewise outside any transaction. */
gboolean clusters_inherit (Store *store, GError **error);

/* For a person: takes @id out of the cluster that it has joined, or else all that have joined it. They stay
 * apart. Gives the ids (strings) that now stand alone, which may be none, and leaves their runs unsettled.
 * Inside a transaction.
 */
GPtrArray *cluster_split (Store *store, const char *id, GError **error);

/* Merges the cluster of @failure into the one that its test was in just before @run, if only a value differs.
 */
gboolean cluster_join_streak (Store *store, const Run *run, const Occurrence *failure, GError **error);
