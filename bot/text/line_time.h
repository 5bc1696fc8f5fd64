/* The time at the start of a log line. */
#pragma once

#include <glib.h>

/* The time of @line in seconds since the epoch, or 0 if it has none. No zone means UTC.
 *
 * It reads ISO 8601 and Go's 2020/09/01 12:00:00, journal and syslog (Sep 01 12:00:00), klog
 * (E0901 12:00:00.123456) and a bare 12:00:00, at the start of the line or behind a short prefix such as
 * `[task `, `time="` or `INFO[`. A year or day that the line leaves out is the one that lies closest to
 * @near, such as the run's start or the time of the line before. */
gint64 line_time (const char *line, gsize length, gint64 near);

/* The same in microseconds, for ordering the lines of several logs. @near is still in seconds. */
gint64 line_time_usec (const char *line, gsize length, gint64 near);
