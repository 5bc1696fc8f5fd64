/* What failures are attributed to, and what gets measured: a bug, or a cluster that has none yet. */
#pragma once

#include <glib.h>

/* The tracker's own number. 0 means no bug. */
typedef gint64 BugId;

typedef struct
{
  BugId bug;           /* 0 for a cluster */
  const char *cluster; /* borrowed; NULL for a bug. An id starts with a letter, so it never reads as a bug. */
} Subject;

/* The text by which the store and the outbox know @subject: a bug's number, or a cluster's id. A tracker
 * whose bugs have keys of their own would give them here. The caller owns it. */
char *subject_key (Subject subject);

/* Which subjects a list is of. */
typedef enum
{
  SUBJECTS_BUGS,
  SUBJECTS_CLUSTERS, /* that nobody has marked */
  SUBJECTS_MARKED_CLUSTERS,
} SubjectKind;
