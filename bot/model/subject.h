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
