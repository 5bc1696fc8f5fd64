/* The unusual lines that a subject's runs have in common. One message counts as one line, whichever device
 * or backend it names in each run. */
#pragma once

#include "bot/ports/store_links.h"

/* An array of UnusualLine, earliest in the run first: what at least two thirds of @subject's latest runs with
 * logs print, and mostly they. */
GPtrArray *shared_lines_find (Store *store, Subject subject, gint64 until, GError **error);

/* Of the same kind: the faults in journals and pod logs that nearly all runs show which failed for @cluster
 * alone. */
GPtrArray *shared_lines_of_cause (Store *store, const char *cluster, GError **error);

/* Whether two normalised lines of a log report one fault, whichever generated names they have. */
gboolean lines_alike (const char *first, const char *second);
