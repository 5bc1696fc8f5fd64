/* Times and durations. Both are gint64 seconds; times count from the Unix epoch, and 0 means unknown. */
#pragma once

#include <glib.h>

#define MINUTE ((gint64)60)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define WEEK (7 * DAY)

/* The real time. Logic reads Bot.now instead, which --now can set. */
gint64 clock_now (void);

/* Makes this process a replay, for good. Call it before any Bot is opened: see Bot.is_replay. */
void clock_begin_replay (void);
gboolean clock_is_replay (void);

/* Reads ISO 8601, or a date alone as its midnight. No zone means UTC. */
gboolean time_parse (const char *text, gint64 *out_time, GError **error);

/* RFC 3339 in UTC, such as 2020-09-01T12:00:00Z. The caller frees it. */
char *time_format (gint64 time);

/* Reads 90s, 10m, 1h30m, 14d or 2w. A number with no unit is refused, except 0. */
gboolean duration_parse (const char *text, gint64 *out_seconds, GError **error);

/* The two largest units, such as 1h30m. The caller frees it. */
char *duration_format (gint64 seconds);
