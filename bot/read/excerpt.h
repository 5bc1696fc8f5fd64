/* Keeps the start and the end of a text that arrives in pieces and may be of any size. */
#pragma once

#include <glib.h>

/* Ends the line that stands for what was cut. */
#define EXCERPT_MARK_END " bytes cut ...]"

typedef struct Excerpt Excerpt;

/* Keeps about @max_bytes. */
Excerpt *excerpt_new (gsize max_bytes);
void excerpt_free (Excerpt *excerpt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Excerpt, excerpt_free)

void excerpt_clear (Excerpt *excerpt);
void excerpt_add (Excerpt *excerpt, const char *text, gsize length);

/* Appends what was kept to @out, with a line that says how much of the middle was cut. */
void excerpt_append_to (const Excerpt *excerpt, GString *out);

/* The same for a whole text, as valid UTF-8. The caller frees it. */
char *excerpt_of (const char *text, gsize max_bytes);
