/* What the service asks about the store as a whole. */
#pragma once

#include "bot/ports/store.h"

/* {runs, database_bytes} */
json_object *store_size (Store *store, GError **error);

/* Whether the first pass over the CI source @name has not ended, and it has stored runs, or nothing has. */
gboolean store_source_is_backfilling (Store *store, const char *name, gboolean *out_backfilling,
                                      GError **error);
