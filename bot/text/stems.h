/* What a text is about, more loosely than its words say it: the stem of each part of each word, so that
 * "resolve_pattern", "PatternResolver" and "resolving patterns" agree. Safe from any thread. */
#pragma once

#include "bot/text/words.h"

/* A part of a word: waitForDaemonsets has wait, For and Daemonsets. */
typedef struct
{
  const char *start; /* in the text that was split */
  gsize length;
  Term stem; /* the same for every case and ending; never 0, nor the Term of a word */
} WordPart;

/* Reads the next part between *@cursor and @end, and moves *@cursor past it. Numbers and single letters are
 * passed over. */
gboolean word_part_next (const char **cursor, const char *end, WordPart *out_part);

/* The set of the stems in @texts, up to a NULL. */
GHashTable *stems_of_texts (char *const *texts);

static inline gboolean
word_part_is_among (const WordPart *part, GHashTable *stems)
{
  return g_hash_table_contains (stems, GUINT_TO_POINTER (part->stem));
}
