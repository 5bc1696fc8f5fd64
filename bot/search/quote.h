/* Lines as search results and rule hits show them. */
#pragma once

#include "bot/util/json.h"

/* @line as clean UTF-8. A long one is cut to the part around byte @focus, with ellipses. The caller frees it.
 */
char *quote_line (const char *line, gsize length, gsize focus);

/* Puts `before` and `after` into @hit: up to @context lines of @text on each side of the one at @line. */
void quote_context (json_object *hit, const char *text, gsize length, const char *line, int context);
