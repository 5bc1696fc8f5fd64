/* What the service asks about the store as a whole. */
#pragma once

#include "bot/ports/store.h"

/* {runs, database_bytes} */
json_object *store_size (Store *store, GError **error);

/* Whether the CI source @name has stored runs, though its first pass has not ended. */
gboolean store_source_is_backfilling (Store *store, const char *name, gboolean *out_backfilling,
                                      GError **error);
