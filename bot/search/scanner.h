/* Finds the lines that match any of many patterns, in one pass over a text.
 * Vectorscan looks for a literal that each pattern requires, and PCRE2 then decides on that line alone.
 * A Scanner belongs to one thread at a time. */
#pragma once

#include "bot/search/pattern.h"

typedef struct Scanner Scanner;

typedef struct
{
  guint pattern;    /* its index in the array given to scanner_new () */
  const char *line; /* points into the text; not NUL-terminated */
  gsize length;     /* without the LF or CRLF */
} ScanHit;

/* Returns FALSE to stop the scan. */
typedef gboolean (*ScanFunc) (const ScanHit *hit, gpointer data);

/* Keeps a reference to @patterns, an array of Patterns that may be empty and must not change. */
Scanner *scanner_new (GPtrArray *patterns, GError **error);
void scanner_free (Scanner *scanner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Scanner, scanner_free)

/* Calls @func once for each pattern and line that match. The hits of one pattern come in line order.
 * @text is under 4 GB. Returns FALSE if @func stopped the scan. */
gboolean scanner_scan (Scanner *scanner, const char *text, gsize length, ScanFunc func, gpointer data);

/* A pattern that runs away is left out from then on, and the others carry on. */
gboolean scanner_ran_away (const Scanner *scanner, guint pattern);

/* Leaves a pattern out, when its first hit is all that the caller needs. A ScanFunc may call it. */
void scanner_mute (Scanner *scanner, guint pattern);

/* Takes the muted and runaway patterns back in. */
void scanner_reset (Scanner *scanner);
