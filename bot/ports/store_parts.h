/* The parts of runs that were handed in. Call these inside a transaction. */
#pragma once

#include "bot/model/run_part.h"
#include "bot/ports/store_collect.h"

/* An array of RunPart. */
GPtrArray *store_run_parts (Store *store, RunId run, GError **error);

/* Stores @run like store_run_add (), as the @kept parts of the run @earlier, which may be 0, and the @added
 * parts. @content has the failures of all of them, and the logs of @added under the names they came with. */
gboolean store_run_add_parts (Store *store, Run *run, RunContent *content, const char *fingerprint,
                              RunId earlier, GPtrArray *kept, GPtrArray *added, GError **error);
