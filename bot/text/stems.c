#include "bot/text/stems.h"

#include "bot/text/shape.h"

#include <libstemmer.h>
#include <string.h>

#define STEM_LENGTH 6  /* at most, so that resolver meets resolving */
#define STEM_MARK 1    /* paired with a stem's text, to keep it apart from a word of the same letters */
#define MAX_STEMMED 12 /* no ending of a longer word reaches back to its first letters */
#define KNOWN_WORDS 8192

/* A thread's own. It remembers stems, since a site's text has few distinct words. */
typedef struct
{
  struct sb_stemmer *snowball;
  struct
  {
    sb_symbol word[MAX_STEMMED];
    Term stem;
  } known[KNOWN_WORDS];
} Stemmer;

static void
stemmer_free (gpointer data)
{
  sb_stemmer_delete (((Stemmer *)data)->snowball);
  g_free (data);
}

static Stemmer *
stemmer_of_thread (void)
{
  static GPrivate kept = G_PRIVATE_INIT (stemmer_free);
  Stemmer *stemmer = g_private_get (&kept);
  if (stemmer == NULL)
    {
      g_private_set (&kept, stemmer = g_new0 (Stemmer, 1));
      stemmer->snowball = sb_stemmer_new ("english", NULL);
    }
  return stemmer;
}

static Term
term_of_stem (const char *stem, gsize length)
{
  return term_of_pair (STEM_MARK, term_of_text (stem, MIN (length, STEM_LENGTH))) | 1;
}

static Term
stem_of (const char *start, gsize length)
{
  if (length > MAX_STEMMED)
    return term_of_stem (start, length);

  sb_symbol lower[MAX_STEMMED] = { 0 };
  for (gsize i = 0; i < length; i++)
    lower[i] = shape_lower (start[i]);
  Stemmer *stemmer = stemmer_of_thread ();
  guint slot = term_of_text (start, length) % KNOWN_WORDS;
  if (memcmp (stemmer->known[slot].word, lower, sizeof lower) != 0)
    {
      const char *stem = (const char *)sb_stemmer_stem (stemmer->snowball, lower, length);
      stemmer->known[slot].stem = term_of_stem (stem, sb_stemmer_length (stemmer->snowball));
      memcpy (stemmer->known[slot].word, lower, sizeof lower);
    }
  return stemmer->known[slot].stem;
}

/* Whether a new part starts at @at, as the F in waitFor and the S in HTTPServer do. */
static gboolean
starts_hump (const char *at, const char *end)
{
  if (!g_ascii_isupper (*at))
    return FALSE;
  return g_ascii_islower (at[-1]) || (at + 2 < end && g_ascii_islower (at[1]) && g_ascii_islower (at[2]));
}

gboolean
word_part_next (const char **cursor, const char *end, WordPart *out_part)
{
  const char *at = *cursor;
  while (at < end)
    {
      if (!g_ascii_isalnum (*at))
        {
          gboolean is_escape = *at == '\\' && at + 1 < end && (at[1] == 'n' || at[1] == 't');
          at += is_escape ? 2 : 1;
          continue;
        }

      const char *start = at++;
      while (at < end && g_ascii_isalnum (*at) && !starts_hump (at, end))
        at++;
      if (at - start > 1 && g_ascii_isalpha (*start))
        {
          *out_part = (WordPart){ start, at - start, stem_of (start, at - start) };
          *cursor = at;
          return TRUE;
        }
    }
  *cursor = at;
  return FALSE;
}

GHashTable *
stems_of_texts (char *const *texts)
{
  GHashTable *stems = g_hash_table_new (NULL, NULL);
  for (WordPart part; *texts != NULL; texts++)
    for (const char *at = *texts, *end = at + strlen (at); word_part_next (&at, end, &part);)
      g_hash_table_add (stems, GUINT_TO_POINTER (part.stem));
  return stems;
}
