/* A failure's headline: the one masked line that says most about its cause, and by which it is grouped. */
#pragma once

#include "bot/triage/routine.h"

/* A line_substance () under this could come from any fault. */
#define GENERIC_SUBSTANCE 2.0

/* Fills in @symptom's headline, main line, root and vagueness from its test and sample. */
void headline_choose (Symptom *symptom, Routine *routine);

/* @line masked, without the source location that a test framework puts first. NULL counts as empty. */
char *headline_of_line (const char *line);

/* How well a fault's line would serve as a headline. Only a clearly higher score beats an earlier line. */
double headline_score (const char *headline);
#define HEADLINE_MARGIN 1.0

/* Whether it tells faults apart only together with its test's name. */
gboolean headline_is_generic (const char *headline);

/* The hash of its last clauses, as many as it takes to name a cause. */
LineHash headline_root (const char *headline);

/* Equal for lines that start with the same words, apart from pods and namespaces. */
LineHash headline_shape (const char *headline);

/* Whether two headlines report one fault: the same root cause, or much the same words of their own. */
gboolean headlines_alike (const char *first, const char *second);

/* The same for two masked lines of a log, which are full of generated names. */
gboolean log_lines_alike (const char *first, const char *second);

/* Whether one message was printed with other values in its blanks. */
gboolean headlines_fit_one_template (const char *first, const char *second);

/* How many words they have in common, apart from everyday vocabulary. */
guint headlines_common_words (const char *first, const char *second);

/* An array of gint64. Headlines that are alike have a key in common, nearly always. */
GArray *headline_keys (const char *headline);
