/* What one line is, judged by itself. Cheap, and safe from any thread. */
#pragma once

#include "bot/match/signature.h"

/* For a line of machine output: a test's name, a frame, a message that reports a fault, or other output.
 * @line is as printed, since its prefix may give a level; @masked is the same from mask_line (). A caller
 * that has only the masked line passes it twice. */
SignatureKind line_kind (const char *line, const char *masked);

/* How much @masked says of a cause, in words of its own: stock phrases count for almost nothing. Under 2
 * is generic. */
double line_substance (const char *masked);

/* Whether a line that stands bare in a comment was written by a person, and not pasted. */
gboolean line_is_prose (const char *line, const char *masked);

/* Whether a line of a code block is a program's source or a shell command, and not output. */
gboolean line_is_code (const char *masked);

/* The test that @line names, as a new string; or NULL. */
char *line_test_name (const char *line);
