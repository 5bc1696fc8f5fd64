#include "bot/match/term_index.h"

#include <math.h>

#define HALF_BITS 16
#define HALF_VALUES (1 << HALF_BITS)
#define PRIOR_BUGS 50.0 /* how many bugs the expected share is worth */

struct TermIndex
{
  GArray *postings;
  guint n_bugs;
  guint32 starts[HALF_VALUES + 1]; /* of the postings, by the high half of the term */
};

TermIndex *
term_index_new (void)
{
  TermIndex *index = g_new0 (TermIndex, 1);
  index->postings = g_array_sized_new (FALSE, FALSE, sizeof (Posting), 1);
  return index;
}

void
term_index_free (TermIndex *index)
{
  g_array_unref (index->postings);
  g_free (index);
}

void
term_index_add (TermIndex *index, guint bug, Term term)
{
  Posting posting = { term, bug };
  g_array_append_val (index->postings, posting);
}

/* One pass of a radix sort, which takes a tenth of qsort's time on millions of postings. */
static void
sort_by_half (const Posting *from, Posting *to, guint count, guint shift)
{
  g_autofree guint32 *next = g_new0 (guint32, HALF_VALUES + 1);
  for (guint i = 0; i < count; i++)
    next[(from[i].term >> shift) % HALF_VALUES + 1]++;
  for (guint half = 0; half < HALF_VALUES; half++)
    next[half + 1] += next[half];
  for (guint i = 0; i < count; i++)
    to[next[(from[i].term >> shift) % HALF_VALUES]++] = from[i];
}

void
term_index_finish (TermIndex *index, guint n_bugs)
{
  Posting *postings = (Posting *)index->postings->data;
  guint count = index->postings->len, kept = 0;
  g_autofree Posting *spare = g_new0 (Posting, count);
  sort_by_half (postings, spare, count, 0);
  sort_by_half (spare, postings, count, HALF_BITS);

  for (guint i = 0; i < count; i++)
    if (kept == 0 || postings[kept - 1].term != postings[i].term || postings[kept - 1].bug != postings[i].bug)
      {
        postings[kept++] = postings[i];
        index->starts[(postings[i].term >> HALF_BITS) + 1]++;
      }
  for (guint half = 0; half < HALF_VALUES; half++)
    index->starts[half + 1] += index->starts[half];
  g_array_set_size (index->postings, kept);
  index->n_bugs = n_bugs;
}

/* The first posting from @low to @high whose term is not below @term. */
static guint
lower_bound (const Posting *postings, guint low, guint high, guint64 term)
{
  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      if (postings[middle].term < term)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const Posting *
term_index_find (const TermIndex *index, Term term, guint *out_count)
{
  const Posting *postings = (const Posting *)index->postings->data;
  guint end = index->starts[(term >> HALF_BITS) + 1];
  guint first = lower_bound (postings, index->starts[term >> HALF_BITS], end, term);
  *out_count = lower_bound (postings, first, end, (guint64)term + 1) - first;
  return postings + first;
}

double
term_index_rarity (const TermIndex *index, guint count, double expected_share)
{
  double bugs = index->n_bugs + PRIOR_BUGS;
  double surprise = log ((bugs + 1) / (MAX (count, 1) + PRIOR_BUGS * expected_share)) / log (bugs);
  /* Squared, or a runtime's forty words of boilerplate would outweigh the five that name the fault. */
  return surprise * surprise;
}
