/* Mustache over JSON: everything in the specification's required modules. Null, false, 0, "" and [] are
 * false. As an extension, a name may be followed by the filters of filters.h: {{rate | percent}}. */
#pragma once

#include "bot/util/json.h"

/* Appends @text to @out so that it stays text there. Applied to {{name}}, and not to {{{name}}}. */
typedef void (*Escape) (GString *out, const char *text);

/* The source of the partial @name, borrowed; or NULL, which renders as nothing. */
typedef const char *(*PartialLookup) (const char *name, gpointer data);

/* The caller frees the result. An error gives the line. @lookup may be NULL. */
char *mustache_render (const char *source, json_object *view, Escape escape, PartialLookup lookup,
                       gpointer data, GError **error);

void escape_html (GString *out, const char *text);

/* For plain text: the value stays on its line and in its cell, with no control characters. */
void escape_line (GString *out, const char *text);

void escape_markdown (GString *out, const char *text);
