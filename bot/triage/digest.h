/* The hashes under which lines and failure texts are stored. They are part of the database's format. */
#pragma once

#include "bot/model/finding.h"

/* A line is hashed from its last byte to its first, so the hashes of all its endings come along the way. */
#define DIGEST_START G_GUINT64_CONSTANT (0xcbf29ce484222325)

static inline guint64
digest_step (guint64 state, char byte)
{
  return (state ^ (guchar)byte) * G_GUINT64_CONSTANT (0x100000001b3); /* FNV-1a */
}

LineHash digest_finish (guint64 state);

LineHash digest_line (const char *masked);

/* Masks @line first. NULL counts as empty. */
LineHash digest_printed_line (const char *line);

/* Two hashes as one, in this order. */
LineHash digest_pair (gint64 first, gint64 second);

/* Equal for failures of one test whose lines all mask alike. */
SymptomId digest_failure (const char *test, const char *text);

/* Walks the lines of a text: start with `LineWalk walk = { .rest = text }`. */
typedef struct
{
  const char *rest;
  const char *line; /* not NUL-terminated */
  gsize length;
  gint64 number;
} LineWalk;

gboolean line_walk_next (LineWalk *walk);

/* Line @number of @text, from 1, as far as masking reads it and trimmed; NULL if there is none. */
char *text_line_dup (const char *text, gint64 number);

/* A set that g_hash_table_contains () can ask with a pointer to a hash. Adding says whether it was new. */
GHashTable *hash_set_new (void);
gboolean hash_set_add (GHashTable *set, gint64 hash);
