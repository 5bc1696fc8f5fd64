/* What a test's assertion compared. That is data, so it is read whole and compared to the letter. */
#pragma once

#include "bot/text/line.h"

#define MAX_COMPARED_LINES 80 /* under one assertion */

/* Gives TRAIT_ASSERTS to the assertions among @lines (Line), and makes details of what they compared. Of a
 * diff, only the lines that differ count. */
void lines_mark_assertions (GPtrArray *lines);

/* Whether the runner left some of the data out of @head, an assertion's first line. */
gboolean assertion_is_elided (const Line *head);

/* Whether all of @quoted (Line: an assertion and its details) stands in @text, in that order. @text is
 * normalised. */
gboolean assertion_stands_in (const GPtrArray *quoted, const char *text);
