/* Small operations on UTF-8 text. Every result is the caller's to free. */
#pragma once

#include <glib.h>

/* Valid UTF-8 without terminal escape sequences or control characters, except newline and tab. */
char *text_clean (const char *text);

/* text_clean () on one line, with each run of white space as one space, and trimmed. */
char *text_one_line (const char *text);

/* At most @max_characters, ending in an ellipsis when something was cut. */
char *text_shorten (const char *text, glong max_characters);

/* The one of @choices that @word is a likely misspelling of, borrowed; or NULL. */
const char *text_nearest (const char *word, const char *const *choices);

/* Orders two elements of an array of strings bytewise, for qsort () and g_ptr_array_sort (). */
int text_compare_items (const void *a, const void *b);
