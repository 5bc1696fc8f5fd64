#include "bot/match/stems.h"

#include <math.h>

#define STEM_LENGTH 5
#define STEM_MARK 1 /* paired with a stem's text, to keep it apart from a word of the same letters */
#define DAMPING 0.5 /* so that two texts of one commonplace word are not "the same" */

#define stem_at(stems, i) (&g_array_index (stems, Stem, i))

/* "HTTPServer" has the parts "HTTP" and "Server". 0 if @text starts with no letter. */
static gsize
part_length (const char *text)
{
  gsize length = 0;
  while (g_ascii_isupper (text[length]))
    length++;
  if (length > 1)
    return length - (g_ascii_islower (text[length]) ? 1 : 0);
  while (g_ascii_islower (text[length]))
    length++;
  return length;
}

void
stems_add (GArray *stems, const char *masked, GArray *words, double weight)
{
  for (guint i = 0; i < words->len; i++)
    {
      const Word *word = &g_array_index (words, Word, i);
      if (word->is_stock || word->usage & USAGE_FILLER)
        continue;
      for (gsize at = 0, length; at < word->length; at += MAX (length, 1))
        {
          const char *part = masked + word->start + at;
          if ((length = part_length (part)) < 2)
            continue;
          Stem stem = { term_of_pair (STEM_MARK, term_of_text (part, MIN (length, STEM_LENGTH))), weight };
          g_array_append_val (stems, stem);
        }
    }
}

/* By term, and the best weight first. */
static int
stem_compare (gconstpointer a, gconstpointer b)
{
  const Stem *first = a, *second = b;
  if (first->term != second->term)
    return first->term < second->term ? -1 : 1;
  return (first->value < second->value) - (first->value > second->value);
}

void
stems_finish (GArray *stems, const TermIndex *index)
{
  g_array_sort (stems, stem_compare);
  guint kept = 0;
  double squares = DAMPING * DAMPING;
  for (guint i = 0; i < stems->len; i++)
    {
      Stem stem = *stem_at (stems, i);
      if (kept > 0 && stem_at (stems, kept - 1)->term == stem.term)
        continue;
      guint n_bugs = 0;
      term_index_find (index, stem.term, &n_bugs);
      if (n_bugs == 0)
        continue;
      stem.value *= sqrt (term_index_rarity (index, n_bugs, 0));
      squares += stem.value * stem.value;
      *stem_at (stems, kept++) = stem;
    }
  g_array_set_size (stems, kept);
  for (guint i = 0; i < kept; i++)
    stem_at (stems, i)->value /= sqrt (squares);
}

double
stems_cosine (const GArray *a, const GArray *b)
{
  double product = 0;
  for (guint i = 0, j = 0; i < a->len && j < b->len;)
    {
      const Stem *first = stem_at (a, i), *second = stem_at (b, j);
      product += first->term == second->term ? first->value * second->value : 0;
      i += first->term <= second->term;
      j += second->term <= first->term;
    }
  return product;
}
