/* What a line is to a failure, where only the failure as a whole can tell. */
#pragma once

#include "bot/text/line.h"

#define MAX_DETAILS 6 /* lines under one message */

/* Corrects the kinds of @lines (Line), which are one failure of @test, and the roles of their words. @test
 * may be NULL. */
void lines_mark_failure (GPtrArray *lines, const char *test);
