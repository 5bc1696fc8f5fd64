/* What the files on links and clusters share. */
#pragma once

#include "bot/model/subject.h"
#include "db/db.h"

/* The SubjectKind of the row of `subjects s`. */
#define SUBJECT_KIND_SQL                                                                                     \
  "iif (s.bug NOT NULL, 0, iif ((SELECT mark FROM clusters WHERE id = s.key) IS NULL, 1, 2))"
G_STATIC_ASSERT (SUBJECTS_BUGS == 0 && SUBJECTS_CLUSTERS == 1 && SUBJECTS_MARKED_CLUSTERS == 2);

/* A Cluster, from columns in the order of its members. */
gpointer db_read_cluster (Query *row);

/* The columns of `clusters c` between its id and its counts. */
#define CLUSTER_DESCRIPTION "c.title, c.signature, c.sample, c.test, c.mark, c.marked_by, c.mark_reason"
