/* Masks what looks like a credential: passwords, tokens and keys by the name they are given or by their own
 * shape, authorization headers, passwords in URLs, pull secrets and private keys. Lines keep their numbers.
 */
#pragma once

#include <glib.h>

#define SECRET_MASK "[masked]"

/* What carries over from one line of a file to the next. Start with all zeros. */
typedef struct
{
  int key_lines_left; /* inside a private key's block */
} SecretState;

/* Appends @length bytes of @text to @out, masked. @text is any number of whole lines. */
void secrets_mask_append (SecretState *state, const char *text, gsize length, GString *out);

/* A masked copy, which the caller frees. */
char *secrets_mask (const char *text);
