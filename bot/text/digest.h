/* The hashes under which lines and failure texts are stored. They are part of the database's format. */
#pragma once

#include <glib.h>

/* The hash of a normalised line. Always positive. */
typedef gint64 LineHash;

/* A line is hashed from its last byte to its first, so the hashes of all its endings come along the way. */
#define DIGEST_START G_GUINT64_CONSTANT (0xcbf29ce484222325)

static inline guint64
digest_step (guint64 state, char byte)
{
  return (state ^ (guchar)byte) * G_GUINT64_CONSTANT (0x100000001b3); /* FNV-1a */
}

LineHash digest_finish (guint64 state);

LineHash digest_line (const char *normalised);

/* Two hashes as one, in this order. */
LineHash digest_pair (gint64 first, gint64 second);

/* Walks the lines of a text: start with `LineWalk walk = { .rest = text }`. */
typedef struct
{
  const char *rest;
  const char *line; /* not NUL-terminated */
  gsize length;
  gint64 number;
} LineWalk;

gboolean line_walk_next (LineWalk *walk);

/* Line @number of @text, from 1, as far as it is read and trimmed; NULL if there is none. */
char *text_line_dup (const char *text, gint64 number);

/* A set that g_hash_table_contains () can ask with a pointer to a hash. Adding says whether it was new. */
GHashTable *hash_set_new (void);
gboolean hash_set_add (GHashTable *set, gint64 hash);
