/* Keeps the start and the end of a text that arrives in pieces and may be of any size. */
#pragma once

#include <glib.h>

typedef struct Excerpt Excerpt;

/* Keeps about @max_bytes. */
Excerpt *excerpt_new (gsize max_bytes);
void excerpt_free (Excerpt *excerpt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Excerpt, excerpt_free)

void excerpt_clear (Excerpt *excerpt);
void excerpt_add (Excerpt *excerpt, const char *text, gsize length);

/* Appends what was kept to @out, with a line that says how much of the middle was cut. */
void excerpt_append_to (const Excerpt *excerpt, GString *out);
