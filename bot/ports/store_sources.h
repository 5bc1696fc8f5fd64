/* When each source was last read, and which of its items could not be. */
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

/* [{kind, source, item, reason, since, passes, dismissed}] of one source, the least often tried first. */
json_object *store_unread_list (Store *store, const char *kind, const char *name, GError **error);

/* Records one more pass that could not read @item, or with a NULL @reason forgets it. */
gboolean store_unread_set (Store *store, const char *kind, const char *name, const char *item,
                           const char *reason, gint64 now, GError **error);
gboolean store_unread_dismiss (Store *store, const char *kind, const char *name, const char *item,
                               GError **error);
