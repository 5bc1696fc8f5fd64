/* What the command line prints. */
#pragma once

#include <glib.h>

/* Prints @text with its tables aligned, and in colour on a terminal unless NO_COLOR is set. */
void terminal_print (const char *text);

/* Prints a message on standard error, without the control characters that it may quote. */
void terminal_complain (const char *message);

/* Shows progress on standard error, if that is a terminal. The two above erase it. */
void terminal_progress (const char *what, guint done, guint total);
