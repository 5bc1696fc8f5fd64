#include "bot/measure/words.h"

#include <string.h>

#define SHORTEST_STEM 3
#define LONGEST_STEM 7 /* so that defragment meets defragmentation */

static gboolean
ends_with (const char *start, gsize length, const char *ending)
{
  gsize size = strlen (ending);
  return length >= size + SHORTEST_STEM && g_ascii_strncasecmp (start + length - size, ending, size) == 0;
}

static gsize
stem_of (const char *start, gsize length)
{
  static const char *const endings[] = { "ing", "ies", "ed", "es", "e", "y", "s" };
  char last = g_ascii_tolower (start[length - 1]);
  for (gsize i = 0; strchr ("gsdey", last) != NULL && i < G_N_ELEMENTS (endings); i++)
    if (ends_with (start, length, endings[i]) && !ends_with (start, length, "ss"))
      {
        length -= strlen (endings[i]);
        break;
      }

  gsize hash = 0;
  for (gsize i = 0; i < MIN (length, LONGEST_STEM); i++)
    hash = hash * 131 + (start[i] | 0x20);
  return hash;
}

/* Whether a new word starts at @at, as the F in waitFor and the S in HTTPServer do. */
static gboolean
starts_hump (const char *at, const char *end)
{
  if (!g_ascii_isupper (*at))
    return FALSE;
  return g_ascii_islower (at[-1]) || (at + 2 < end && g_ascii_islower (at[1]) && g_ascii_islower (at[2]));
}

gboolean
word_next (const char **cursor, const char *end, Word *out_word)
{
  const char *at = *cursor;
  while (at < end)
    {
      if (!g_ascii_isalnum (*at))
        {
          gboolean escape = *at == '\\' && at + 1 < end && (at[1] == 'n' || at[1] == 't');
          at += escape ? 2 : 1;
          continue;
        }

      const char *start = at++;
      while (at < end && g_ascii_isalnum (*at) && !starts_hump (at, end))
        at++;
      if (at - start > 1 && g_ascii_isalpha (*start))
        {
          *out_word = (Word){ start, at - start, stem_of (start, at - start) };
          *cursor = at;
          return TRUE;
        }
    }
  *cursor = at;
  return FALSE;
}

GHashTable *
word_stems (char *const *texts)
{
  GHashTable *stems = g_hash_table_new (NULL, NULL);
  for (Word word; *texts != NULL; texts++)
    for (const char *at = *texts, *end = at + strlen (at); word_next (&at, end, &word);)
      g_hash_table_add (stems, GSIZE_TO_POINTER (word.stem));
  return stems;
}
