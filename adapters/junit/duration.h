#pragma once

/* Seconds from a `time` attribute in any locale: "1,234.5", "1.234,5", "0,16" or "1.5s".
 * DURATION_UNKNOWN for NULL, for nonsense, and where it could mean two things, as "1,234" does. */
double junit_duration (const char *text);
