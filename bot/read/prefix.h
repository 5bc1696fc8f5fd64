/* What tools put before a message: grep's file and line, the journal's time, host and unit, klog's and
 * logcat's headers, a logger's level, a compiler's position. */
#pragma once

#include <glib.h>

typedef struct
{
  gsize length;      /* of all the prefixes, with the spaces after them */
  gboolean is_error; /* one of them gives a level of error or worse */
} Prefix;

/* Reads the prefixes of @line, which ends with a NUL. */
Prefix prefix_read (const char *line);
