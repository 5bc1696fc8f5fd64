/* Redacts what looks like a credential: passwords, tokens and keys by the name they are given or by their own
 * shape, authorization headers, passwords in URLs, pull secrets and private keys. Lines keep their numbers.
 */
#pragma once

#include <glib.h>

#define SECRET_MARK "[masked]"

/* What carries over from one piece of a file to the next. Start with all zeros. */
typedef struct
{
  int key_lines_left; /* inside a private key's block */
  char recent[256];   /* the end of the last piece, which may name a value in the next */
  gsize recent_length;
} SecretState;

/* Appends @length bytes of @text to @out, redacted. @text is any number of whole lines. */
void secrets_redact_append (SecretState *state, const char *text, gsize length, GString *out);

/* A redacted copy, which the caller frees. NULL gives NULL. */
char *secrets_redact (const char *text);
