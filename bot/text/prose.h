/* Telling people's words and source code from what programs print, where no tool's rule does. */
#pragma once

#include <glib.h>

/* Whether a person wrote @line, which stands bare in a comment. @words are those of @normalised. */
gboolean line_is_prose (const char *line, const char *normalised, const GArray *words);

/* Whether @normalised is a program's source or a shell command. */
gboolean text_is_code (const char *normalised);

/* Calls @func with each stretch of the sentence @line that may be output: between quotes, backticks or Jira's
 * double braces. */
void prose_find_spans (const char *line, void (*func) (const char *span, gpointer data), gpointer data);

/* The name in @line of a test that is written as "[sig-node] Pods should ...", as a new string; or NULL. */
char *tagged_test_name (const char *line);
