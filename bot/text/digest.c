#include "bot/text/digest.h"

#include "bot/text/normalise.h"

#include <string.h>

LineHash
digest_finish (guint64 state)
{
  /* FNV's low bits mix poorly, and caches index by them. The result is positive, so ids can be paged from 0.
   */
  LineHash hash = (state ^ state >> 32) & G_MAXINT64;
  return hash != 0 ? hash : 1;
}

LineHash
digest_line (const char *normalised)
{
  guint64 state = DIGEST_START;
  for (gsize i = strlen (normalised); i > 0; i--)
    state = digest_step (state, normalised[i - 1]);
  return digest_finish (state);
}

LineHash
digest_pair (gint64 first, gint64 second)
{
  guint64 state = DIGEST_START;
  for (int shift = 0; shift < 64; shift += 8)
    state = digest_step (digest_step (state, (guint64)first >> shift), (guint64)second >> shift);
  return digest_finish (state);
}

gboolean
line_walk_next (LineWalk *walk)
{
  if (*walk->rest == '\0')
    return FALSE;
  walk->line = walk->rest;
  walk->length = strcspn (walk->line, "\n");
  walk->rest += walk->length + (walk->line[walk->length] == '\n');
  walk->number++;
  return TRUE;
}

char *
text_line_dup (const char *text, gint64 number)
{
  for (LineWalk walk = { .rest = text }; line_walk_next (&walk);)
    if (walk.number == number)
      return g_strstrip (g_utf8_make_valid (walk.line, MIN (walk.length, MAX_LINE_READ)));
  return NULL;
}

GHashTable *
hash_set_new (void)
{
  return g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
}

gboolean
hash_set_add (GHashTable *set, gint64 hash)
{
  return !g_hash_table_contains (set, &hash) && g_hash_table_add (set, g_memdup2 (&hash, sizeof hash));
}
