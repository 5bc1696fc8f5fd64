/* Rewrites what test runners call XML so that a strict parser takes it, losing no text.
 *
 * Bad bytes and forbidden characters are replaced; a stray & or < is escaped; comments, declarations and
 * document types are dropped, so no entity is ever defined or expanded. */
#pragma once

#include <glib.h>

#define REPAIR_MAX_ATTRIBUTE ((gsize)64 << 10) /* the rest is cut */
#define REPAIR_MAX_TAG ((gsize)1 << 20)        /* a longer one is made a syntax error */

/* Neither this nor "<testsuite" is ever split between the output of two calls. */
#define CASE_OPENING "<testcase"

typedef struct Repair Repair;

Repair *repair_new (void);
void repair_free (Repair *repair);

/* Appends to @out what can be decided so far. With @is_last that is everything. */
void repair_feed (Repair *repair, const char *bytes, gsize length, gboolean is_last, GString *out);
