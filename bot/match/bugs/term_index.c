#include "bot/match/bugs/term_index.h"

#include "bot/ports/store_bug_index.h"

#include <math.h>
#include <string.h>

#define PRIOR_BUGS 50.0 /* how many bugs the expected share is worth */
#define MAX_CACHED_BYTES ((gsize)16 << 20)
#define BYTES_PER_TERM 48

struct TermIndex
{
  Store *store;
  const Lineage *lineage;
  GHashTable *cache; /* Term to Holders */
  gsize cached_bytes;
  GError *error;
  double bugs, log_of_bugs; /* with the prior */
};

TermIndex *
term_index_new (Store *store, const Lineage *lineage)
{
  TermIndex *index = g_new (TermIndex, 1);
  *index = (TermIndex){ store, lineage, g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  index->bugs = lineage_count_matched (lineage) + PRIOR_BUGS;
  index->log_of_bugs = log (index->bugs);
  return index;
}

void
term_index_free (TermIndex *index)
{
  g_hash_table_unref (index->cache);
  g_clear_error (&index->error);
  g_free (index);
}

/* A radix sort: a long bug has tens of thousands of terms, and comparing them would cost a tenth of a match.
 */
static inline void
sort_records (char *records, gsize count, gsize size)
{
  g_autofree char *spare = g_malloc_n (count, size);
  char *from = records, *to = spare;
  for (guint shift = 0; shift < 32; shift += 8)
    {
      guint starts[256 + 1] = { 0 };
      for (gsize i = 0; i < count; i++)
        starts[(*(Term *)(from + i * size) >> shift & 0xff) + 1]++;
      for (guint digit = 1; digit < 256; digit++)
        starts[digit] += starts[digit - 1];
      for (gsize i = 0; i < count; i++)
        memcpy (to + starts[*(Term *)(from + i * size) >> shift & 0xff]++ * size, from + i * size, size);
      to = from;
      from = from == records ? spare : records;
    }
}

void
sort_by_term (GArray *records)
{
  sort_records (records->data, records->len, g_array_get_element_size (records));
}

static guint
sort_distinct (guint32 *values, guint count)
{
  guint kept = 0;
  if (count > 1)
    sort_records ((char *)values, count, sizeof *values);
  for (guint i = 0; i < count; i++)
    if (kept == 0 || values[i] != values[kept - 1])
      values[kept++] = values[i];
  return kept;
}

void
terms_sort (GArray *terms)
{
  g_array_set_size (terms, sort_distinct ((Term *)terms->data, terms->len));
}

static Holders *
holders_load (TermIndex *index, Term term)
{
  guint count = 0;
  g_autoptr (GArray) bugs = index->error == NULL
                                ? store_term_holders (index->store, term, MAX_HOLDERS, &count, &index->error)
                                : NULL;
  guint n_bugs = bugs != NULL ? bugs->len : 0;
  Holders *holders = g_malloc0 (sizeof (Holders) + n_bugs * sizeof (guint));
  for (guint i = 0; i < n_bugs; i++)
    {
      guint family = lineage_family_of (index->lineage, g_array_index (bugs, BugId, i));
      if (lineage_is_matched (index->lineage, family))
        holders->families[holders->n_families++] = family;
    }
  holders->n_families = sort_distinct (holders->families, holders->n_families);
  holders->count =
      count > MAX_HOLDERS ? MIN (count, lineage_count_matched (index->lineage)) : holders->n_families;
  index->cached_bytes += BYTES_PER_TERM + n_bugs * sizeof (guint);
  return holders;
}

const Holders *
term_index_find (TermIndex *index, Term term)
{
  Holders *holders = g_hash_table_lookup (index->cache, GUINT_TO_POINTER (term));
  if (holders != NULL)
    return holders;
  if (index->cached_bytes > MAX_CACHED_BYTES)
    {
      g_hash_table_remove_all (index->cache);
      index->cached_bytes = 0;
    }
  holders = holders_load (index, term);
  g_hash_table_insert (index->cache, GUINT_TO_POINTER (term), holders);
  return holders;
}

gboolean
term_index_check (TermIndex *index, GError **error)
{
  if (index->error == NULL)
    return TRUE;
  g_hash_table_remove_all (index->cache);
  g_propagate_error (error, g_steal_pointer (&index->error));
  return FALSE;
}

double
term_index_rarity (const TermIndex *index, guint count, double expected_share)
{
  double surprise =
      log ((index->bugs + 1) / (MAX (count, 1) + PRIOR_BUGS * expected_share)) / index->log_of_bugs;
  /* Squared, or a runtime's forty words of boilerplate would outweigh the five that name the fault. */
  return surprise * surprise;
}
