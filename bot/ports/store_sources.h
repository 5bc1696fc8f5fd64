/* When each source was last read in full. */
#pragma once

#include "bot/ports/store.h"

#define SOURCE_CI "ci"
#define SOURCE_PAYLOADS "payloads"
#define SOURCE_TRACKER "tracker"
#define TRACKER_SOURCE_NAME "bugs"

/* Records an attempt at @now. @failure is NULL for a success. */
gboolean store_source_report (Store *store, const char *kind, const char *name, gint64 now,
                              const GError *failure, GError **error);

/* {kind, name, last_attempt, last_success, error}, with nulls for a source that was never tried. */
json_object *store_source_get (Store *store, const char *kind, const char *name, GError **error);
