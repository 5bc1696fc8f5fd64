#include "bot/triage/digest.h"

#include "bot/read/mask.h"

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
digest_line (const char *masked)
{
  guint64 state = DIGEST_START;
  for (gsize i = strlen (masked); i > 0; i--)
    state = digest_step (state, masked[i - 1]);
  return digest_finish (state);
}

LineHash
digest_printed_line (const char *line)
{
  g_autofree char *masked = mask_line_dup (line != NULL ? line : "", -1);
  return digest_line (masked);
}

LineHash
digest_pair (gint64 first, gint64 second)
{
  guint64 state = DIGEST_START;
  for (int shift = 0; shift < 64; shift += 8)
    state = digest_step (digest_step (state, (guint64)first >> shift), (guint64)second >> shift);
  return digest_finish (state);
}

SymptomId
digest_failure (const char *test, const char *text)
{
  g_autoptr (GString) masked = g_string_new (NULL);
  SymptomId id = digest_pair (0, digest_line (test));
  for (LineWalk walk = { .rest = text }; line_walk_next (&walk);)
    {
      mask_line (walk.line, walk.length, masked);
      id = digest_pair (id, digest_line (masked->str));
    }
  return id;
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
      return g_strstrip (g_utf8_make_valid (walk.line, MIN (walk.length, MASK_MAX_LINE)));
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
