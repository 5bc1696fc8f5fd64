/* Turns what a terminal was sent into text that can be stored. */
#pragma once

#include <glib.h>

/* Stands in for the escape character where that is forbidden, as in XML. */
#define CLEAN_ESCAPE_SYMBOL "\xE2\x90\x9B"

/* Appends @length bytes of @text to @out as valid UTF-8, without colour codes and other control characters
 * than tab and line feed. A carriage return inside a line becomes a space, so lines keep their numbers. */
void clean_append (const char *text, gsize length, GString *out);

/* A copy that is cleaned and has its secrets redacted. The caller frees it. */
char *clean_and_redact (const char *text);
