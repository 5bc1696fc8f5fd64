/* Versions, compared as versions: 4.9.9 < 4.9.17 < 4.10.0-rc.1 < 4.10.0.
 *
 * A version is an optional "v", two or more numbers joined by dots, then optionally "-prerelease" and
 * "+build". Numbers may have any length. */
#pragma once

#include <glib.h>

gboolean version_is_valid (const char *text);

/* Negative, 0 or positive, in Semantic Versioning's order, except that digits inside a word count as a number
 * (rc9 < rc10). "+build" is ignored and 4.6 equals 4.6.0. Other text, and NULL, sorts before every version.
 */
int version_compare (const char *a, const char *b);

/* "4.10" for 4.10.3-rc.1, or NULL for what is no version. The caller frees it. */
char *version_release (const char *version);

/* Whether @version belongs to @release: 4.1.7 is in 4.1, and 4.10.0 is not. */
gboolean version_in_release (const char *version, const char *release);

/* The newest of @releases, or the newest version before @limit unless that is NULL. Borrowed, or NULL. */
const char *version_newest (GStrv releases, const char *limit);
