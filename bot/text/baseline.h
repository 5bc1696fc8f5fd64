/* What some passing runs print, by likeness and by rate. Lines are compared by their pattern, in which every
 * token with a digit is a blank; and a word that varies among otherwise equal lines is a blank too. */
#pragma once

#include "bot/text/digest.h"

typedef struct Baseline Baseline;

/* Replaces the contents of @out with the pattern of @normalised. A run teaches by the set of these. */
void line_pattern (const char *normalised, GString *out);

/* @runs holds a text for each of at most 64 passing runs: its distinct patterns, a line each. */
Baseline *baseline_learn (const GPtrArray *runs);
void baseline_free (Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Baseline, baseline_free)

/* For the store. The second refers to @bytes. */
GBytes *baseline_to_bytes (const Baseline *baseline);
Baseline *baseline_from_bytes (GBytes *bytes);

/* How many runs it was learnt from, and how many of those print a line like @normalised. Safe from any
 * thread. */
guint baseline_runs (const Baseline *baseline);
guint baseline_count (const Baseline *baseline, const char *normalised);

/* Whether that count is @least or more, which is quicker to tell. */
gboolean baseline_reaches (const Baseline *baseline, const char *normalised, guint least);
