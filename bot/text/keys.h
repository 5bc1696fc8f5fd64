/* Hashes by which a failure finds the few others that are worth comparing it with. */
#pragma once

#include "bot/text/fault.h"

/* Appends hashes (gint64) of which two statements that say the same nearly always share most. */
void statement_keys (const Statement *statement, GArray *keys);

/* The same for a failure: those of its cause, its test and its innermost frame. Sorted, and each once. */
GArray *fault_keys (const Fault *fault);

/* A sentence or a bare paste has no keys, but it has words in a row. Gives an array of gint64: the Terms of
 * the last pairs of words in @line, or of its only word. */
GArray *line_keys (const Line *line);
#define MAX_KEYED_DETAILS 12 /* lines of one cause */

/* The key of what was expected and what came; 0 if @statement is NULL or has not two values. */
Term values_key (const Statement *statement);

/* The key of a frame that names its function. */
Term frame_key (const Frame *frame);

/* Sorts @keys (gint64), and leaves each once. */
void keys_sort (GArray *keys);

/* The hash of a text's last clauses, as many as it takes to name a cause, without the places in them. */
LineHash text_root (const char *normalised);

/* Equal for texts that start with the same words, apart from places. */
LineHash text_opening (const char *normalised);
LineHash words_opening (const GArray *words);

/* The Term under which the bugs' index has a number or a version. */
Term term_of_detail (const char *text, gsize length);

/* An array of gint64: the Terms of which one is enough to find a bug that tells of @fault in a person's
 * words. They are its test's name without file and class, and the long numbers that it compared. */
GArray *fault_lone_keys (const Fault *fault);
