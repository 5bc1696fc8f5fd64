/* Splits prose, paths and code into comparable words: waitForDaemonsets gives wait, for and daemonset. */
#pragma once

#include <glib.h>

typedef struct
{
  const char *start; /* in the text that was split */
  gsize length;
  gsize stem; /* a hash, the same for every case and ending of the word */
} Word;

/* Reads the next word between *@cursor and @end and moves *@cursor past it. Numbers and single letters are
 * passed over. */
gboolean word_next (const char **cursor, const char *end, Word *out_word);

/* The set of the stems in @texts, up to a NULL. */
GHashTable *word_stems (char *const *texts);

static inline gboolean
word_is_among (const Word *word, GHashTable *stems)
{
  return g_hash_table_contains (stems, GSIZE_TO_POINTER (word->stem));
}

/* A hash of three words in a row. */
static inline gsize
word_triple (gsize first, gsize second, gsize third)
{
  return (first * 1000003 + second) * 1000003 + third;
}
