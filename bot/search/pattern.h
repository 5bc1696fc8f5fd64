/* A literal or a PCRE2 regular expression that is matched against one line at a time, at bounded cost.
 * Text is UTF-8, and bytes that are not valid match nothing. A Pattern belongs to one thread at a time. */
#pragma once

#include <glib.h>

#define PATTERN_MAX_LENGTH 4096

typedef enum
{
  PATTERN_REGEX = 0,
  PATTERN_LITERAL = 1 << 0,
  PATTERN_IGNORE_CASE = 1 << 1,
  PATTERN_SMART_CASE = 1 << 2, /* ignore case unless it has a capital letter; \S and the like are none */
} PatternFlags;

typedef enum
{
  PATTERN_NO_MATCH,
  PATTERN_MATCH,
  PATTERN_RUNAWAY, /* it was stopped before it had an answer */
} PatternResult;

typedef struct Pattern Pattern;

/* A @source that is empty, too long, of several lines or not valid gives ERROR_USAGE. */
Pattern *pattern_new (const char *source, PatternFlags flags, GError **error);
void pattern_free (Pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Pattern, pattern_free)

const char *pattern_source (const Pattern *pattern);

/* @line has no line ending; @length may be -1. */
PatternResult pattern_match (Pattern *pattern, const char *line, gssize length);

/* Where the latest match starts and ends in its line. */
gsize pattern_match_start (const Pattern *pattern);
gsize pattern_match_end (const Pattern *pattern);

/* Sets @error to ERROR_TOO_LARGE with the message for PATTERN_RUNAWAY, and returns FALSE. */
gboolean pattern_fail_runaway (const Pattern *pattern, GError **error);

/* The Kelvin sign and the long s, which match k and s when case is ignored. */
#define PATTERN_KELVIN_SIGN "\xe2\x84\xaa"
#define PATTERN_LONG_S "\xc5\xbf"

/* Whether no part of it ignores case. */
gboolean pattern_has_exact_case (const Pattern *pattern);

/* GStrvs of literals, the longest first, of which a matching line holds one each. Without exact case it holds
 * them in some ASCII letter case, or else has one of the two characters above. May be empty. Borrowed. */
GPtrArray *pattern_literals (const Pattern *pattern);

/* The length of the shortest literal in one of those GStrvs. */
gsize literals_shortest (char *const *clause);

/* A plain regular expression that matches within every ASCII line that @pattern matches, or NULL if there
 * is none worth scanning for. The caller frees it. */
char *pattern_outline (const Pattern *pattern);
