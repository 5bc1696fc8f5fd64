/* Undoes what pasting did to machine output, to get back the lines that a program printed. */
#pragma once

#include <glib.h>

/* @is_marked: it stood in a code block or was a quoted value, so it is no prose. @line lasts for the call. */
typedef void (*UnwrapFunc) (const char *line, gboolean is_marked, gpointer data);

/* Takes a comment out of its code fences and quote marks, joins wrapped and folded lines, and passes each
 * through unwrap_line (). An empty line follows each paragraph. */
void unwrap_comment (const char *text, UnwrapFunc func, gpointer data);

/* Takes one line out of its YAML or JSON value, its table row and its escapes, and parts lines that were run
 * together. */
void unwrap_line (const char *line, gboolean is_marked, UnwrapFunc func, gpointer data);
