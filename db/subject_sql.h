/* What the files on links and clusters share. */
#pragma once

#include "db/db.h"

/* Parameters 1 and 2 of a statement on `subject_runs s`. */
#define SUBJECT_SQL "s.bug = ?1 AND s.cluster = ?2"
#define SUBJECT_VALUES(subject) DB_INT ((subject).bug), DB_TEXT ((subject).bug != 0 ? "" : (subject).cluster)

/* A Cluster, from columns in the order of its members. */
gpointer db_read_cluster (Query *row);

/* The columns of `clusters c` between its id and its counts. */
#define CLUSTER_DESCRIPTION "c.title, c.signature, c.sample, c.test, c.mark, c.marked_by, c.mark_reason"
