/* What holds writes back: mutes, brakes, the counts behind the caps, and the lock on sending. */
#pragma once

#include "bot/model/subject.h"
#include "bot/ports/store.h"

#define BRAKE_PAUSE "pause"
#define BRAKE_ALARM "alarm"

/* @until is 0 for a mute that lasts until it is lifted. */
gboolean store_mute_set (Store *store, BugId bug, gint64 until, GError **error);
gboolean store_mute_lift (Store *store, BugId bug, GError **error);
gboolean store_mute_holds (Store *store, BugId bug, gint64 now, gboolean *out_muted, GError **error);

/* A brake that is already on keeps its time. */
gboolean store_brake_set (Store *store, const char *name, gint64 now, const char *actor, const char *reason,
                          GError **error);
gboolean store_brake_lift (Store *store, const char *name, GError **error);
gboolean store_brake_is_on (Store *store, const char *name, gboolean *out_on, GError **error);

/* {pause, alarm: {since, actor, reason} or null; muted: [{bug, until}]; actions: {STATE: count}} */
json_object *store_control_status (Store *store, gint64 now, GError **error);

/* Writes that were made, or may have been, since @since: all that left a comment on @bug, or the unprompted
 * ones on any bug. */
gboolean store_writes_on_bug (Store *store, BugId bug, gint64 since, gint64 *out_count, GError **error);
gboolean store_writes_unprompted (Store *store, gint64 since, gint64 *out_count, GError **error);

/* One sender at a time for each state folder, among threads and processes. It ends with its process.
 * ERROR_TEMPORARY when another holds it. */
typedef struct SendLock SendLock;
SendLock *send_lock_try (const char *state_dir, GError **error);
void send_lock_release (SendLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SendLock, send_lock_release)
