/* A fault is a group of one run's failures that have one cause: an array of borrowed Occurrences. */
#pragma once

#include "bot/ports/store_settle.h"

/* This many tests failing in one run, with no bug, are one outage. */
#define OUTAGE_TESTS 10

/* Below this many runs, each new one can change which failures a bug is held to explain. */
#define SETTLED_RUNS 16

/* The faults among a run's @failures (Occurrence) that none of its @links (Link) explains. */
GPtrArray *faults_unexplained (Store *store, GPtrArray *failures, GPtrArray *links, GError **error);

/* Whether two failures of one run are rows of one table-driven test that miss the same check, whatever their
 * values. */
gboolean failures_are_rows (const Occurrence *first, const Occurrence *second);
