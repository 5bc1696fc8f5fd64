/* A failure's text as signatures, read in the same way as a bug's. */
#pragma once

#include "bot/match/matcher.h"
#include "bot/match/signature.h"

/* Of a longer text, the first and the last half of this many bytes are read. */
#define FAILURE_MAX_TEXT (512 * 1024)

/* Distinct lines that are kept. Those that report a fault are kept first. */
#define FAILURE_MAX_LINES 200

/* The distinct lines (Signature) of @query for which @is_routine, if given, does not hold: its test's name,
 * its messages in order, and the rest in order. Each one's `comment` is its line number, or 0 for the test.
 */
GPtrArray *failure_lines_read (const MatchQuery *query, RoutineCheck is_routine, gpointer data);
