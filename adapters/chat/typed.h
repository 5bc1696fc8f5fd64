/* From the text that a chat service delivers back to what the person typed, and from that to words. */
#pragma once

#include <glib.h>

/* Undoes what clients do: curly quotes, long dashes, ellipses, unusual spaces and automatic links, and with
 * @has_entities Slack's &lt; &gt; and &amp;. The result is valid UTF-8, and the caller frees it. */
char *typed_restore (const char *delivered, gboolean has_entities);

#define TYPED_SPACES " \t\r\n"

/* The word at *@cursor, which then points at the next one, or at the end. The caller frees it.
 * "Double quotes", 'single quotes', `backticks` and ```fences``` at the start of a word, or after --option=,
 * group words. A backslash is an ordinary character, so regular expressions need no care. */
char *typed_take_word (const char **cursor, GError **error);

/* @typed without the white space, fence or backticks around all of it. The caller frees it. */
char *typed_unfence (const char *typed);
