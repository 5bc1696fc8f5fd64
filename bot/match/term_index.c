#include "bot/match/term_index.h"

#include <math.h>

#define BYTE_VALUES 256
#define PRIOR_BUGS 50.0 /* how many bugs the expected share is worth */

typedef struct
{
  Term term;
  guint32 bug;
} Posting;

typedef struct
{
  Term term;
  guint32 first; /* of its bugs */
} Entry;

/* The terms with the same first byte. Sorting them apart keeps the work in the cache and the peak memory low.
 */
typedef struct
{
  GArray *postings; /* until it is finished */
  Entry *entries;   /* in order, and one more to mark the end of the bugs */
  guint32 *bugs;
  guint32 starts[BYTE_VALUES + 1]; /* of the entries, by the second byte */
} Shard;

struct TermIndex
{
  guint n_bugs;
  Shard shards[BYTE_VALUES];
};

static guint
byte_of (Term term, guint place)
{
  return (term >> (24 - 8 * place)) % BYTE_VALUES;
}

TermIndex *
term_index_new (void)
{
  TermIndex *index = g_new0 (TermIndex, 1);
  for (guint i = 0; i < BYTE_VALUES; i++)
    index->shards[i].postings = g_array_new (FALSE, FALSE, sizeof (Posting));
  return index;
}

void
term_index_free (TermIndex *index)
{
  for (guint i = 0; i < BYTE_VALUES; i++)
    {
      g_free (index->shards[i].entries);
      g_free (index->shards[i].bugs);
    }
  g_free (index);
}

void
term_index_add (TermIndex *index, guint bug, Term term)
{
  GArray *postings = index->shards[byte_of (term, 0)].postings;
  Posting posting = { term, bug };
  const Posting *last = postings->len > 0 ? &g_array_index (postings, Posting, postings->len - 1) : NULL;
  if (last == NULL || last->term != term || last->bug != bug)
    g_array_append_val (postings, posting);
}

/* One pass of a radix sort, which is stable, so each term's bugs stay in order. */
static void
sort_by_byte (const Posting *from, Posting *to, guint count, guint place)
{
  guint32 next[BYTE_VALUES + 1] = { 0 };
  for (guint i = 0; i < count; i++)
    next[byte_of (from[i].term, place) + 1]++;
  for (guint byte = 0; byte < BYTE_VALUES; byte++)
    next[byte + 1] += next[byte];
  for (guint i = 0; i < count; i++)
    to[next[byte_of (from[i].term, place)]++] = from[i];
}

static void
shard_finish (Shard *shard)
{
  g_autoptr (GArray) postings = g_steal_pointer (&shard->postings);
  guint count = postings->len, n_entries = 0, n_bugs = 0;
  g_autofree Posting *sorted = g_new0 (Posting, count);
  sort_by_byte ((Posting *)postings->data, sorted, count, 3);
  sort_by_byte (sorted, (Posting *)postings->data, count, 2);
  sort_by_byte ((Posting *)postings->data, sorted, count, 1);

  Entry *entries = g_new (Entry, count + 1);
  guint32 *bugs = g_new (guint32, count + 1);
  for (guint i = 0; i < count; i++)
    {
      gboolean is_new_term = i == 0 || sorted[i].term != sorted[i - 1].term;
      if (is_new_term)
        {
          entries[n_entries++] = (Entry){ sorted[i].term, n_bugs };
          shard->starts[byte_of (sorted[i].term, 1) + 1]++;
        }
      if (is_new_term || sorted[i].bug != sorted[i - 1].bug)
        bugs[n_bugs++] = sorted[i].bug;
    }
  entries[n_entries] = (Entry){ .first = n_bugs };
  shard->entries = g_renew (Entry, entries, n_entries + 1);
  shard->bugs = g_renew (guint32, bugs, n_bugs + 1);
  for (guint byte = 0; byte < BYTE_VALUES; byte++)
    shard->starts[byte + 1] += shard->starts[byte];
}

void
term_index_finish (TermIndex *index, guint n_bugs)
{
  for (guint i = 0; i < BYTE_VALUES; i++)
    shard_finish (&index->shards[i]);
  index->n_bugs = n_bugs;
}

const guint32 *
term_index_find (const TermIndex *index, Term term, guint *out_count)
{
  const Shard *shard = &index->shards[byte_of (term, 0)];
  const Entry *entry = shard->entries + shard->starts[byte_of (term, 1)];
  const Entry *end = shard->entries + shard->starts[byte_of (term, 1) + 1];
  while (entry < end && entry->term < term)
    entry++;
  *out_count = entry < end && entry->term == term ? entry[1].first - entry->first : 0;
  return shard->bugs + entry->first;
}

double
term_index_rarity (const TermIndex *index, guint count, double expected_share)
{
  double bugs = index->n_bugs + PRIOR_BUGS;
  double surprise = log ((bugs + 1) / (MAX (count, 1) + PRIOR_BUGS * expected_share)) / log (bugs);
  /* Squared, or a runtime's forty words of boilerplate would outweigh the five that name the fault. */
  return surprise * surprise;
}
