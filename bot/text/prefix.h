/* What tools put before a message: grep's file and line, the journal's time, host and unit, klog's and
 * logcat's headers, a logger's level, a compiler's position. */
#pragma once

#include <glib.h>

typedef struct
{
  gsize length;      /* of all the prefixes, with the spaces after them */
  gsize stamp;       /* of those that come before any level or position: what a log's collector adds */
  gsize position;    /* where a source position starts, or @length */
  gboolean is_error; /* one of them gives a level of error or worse */
  gboolean is_minor; /* one of them gives a lower level */
} Prefix;

/* Reads the prefixes of @line, which ends with a NUL. */
Prefix prefix_read (const char *line);
