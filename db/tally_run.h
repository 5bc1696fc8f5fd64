/* Counts runs into the tallies, for the files that write runs. */
#pragma once

#include "bot/model/run.h"
#include "bot/ports/store.h"

/* Adds @run, which is stored and not yet tallied, if it counts. Deleting a run takes it out again. */
gboolean db_tally_run (Store *store, const Run *run, GError **error);

/* A failure that awaits matching would read as a clean run, so counting stops before the first of them. */
gboolean db_first_unmatched_run (Store *store, gint64 now, RunId *out_run, GError **error);
