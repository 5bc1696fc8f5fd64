/* Adds the files that were handed in under one job and id to those that came before. */
#pragma once

#include "bot/config/logs.h"
#include "bot/ports/store_parts.h"

/* The parts of the stored run @earlier that stay beside @added, an array of RunPart. The others are the same
 * files, handed in again. Each of @added whose name is taken gets another to be stored as. */
GPtrArray *shards_keep (Store *store, const LogsConfig *config, const Run *earlier, GPtrArray *added,
                        GError **error);

/* Gives @run the worst of the results that were given with @parts. FALSE if none was. */
gboolean shards_result (GPtrArray *parts, Run *run);

/* Gives @run the variants that were given with @parts, except those on which they differ. */
void shards_variants (GPtrArray *parts, Run *run);

/* The more serious of the two. */
RunResult shards_worse (RunResult a, RunResult b);
