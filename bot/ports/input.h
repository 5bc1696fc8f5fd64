/* Files that a person names, and secrets. */
#pragma once

#include <glib.h>

/* The whole of @path, or of standard input for "-", as valid UTF-8 without a byte-order mark. More than
 * @max_bytes is refused, and so is text with NUL bytes, such as UTF-16. Where carriage returns alone end the
 * lines, line feeds replace them. The caller frees it. */
char *input_read_text (const char *path, gsize max_bytes, GError **error);

/* The secret in @file or else in the environment variable @variable, trimmed. Either may be NULL. @key is the
 * setting to name in an error, which never quotes the secret. The caller frees it. */
char *input_read_secret (const char *key, const char *file, const char *variable, GError **error);
