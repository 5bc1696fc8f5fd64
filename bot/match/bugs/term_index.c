#include "bot/match/bugs/term_index.h"

#include "bot/ports/store_bug_index.h"

#include <math.h>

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
};

TermIndex *
term_index_new (Store *store, const Lineage *lineage)
{
  TermIndex *index = g_new (TermIndex, 1);
  *index = (TermIndex){ store, lineage, g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  return index;
}

void
term_index_free (TermIndex *index)
{
  g_hash_table_unref (index->cache);
  g_clear_error (&index->error);
  g_free (index);
}

static int
term_compare (gconstpointer a, gconstpointer b)
{
  Term first = *(const Term *)a, second = *(const Term *)b;
  return (first > second) - (first < second);
}

static guint
sort_distinct (guint32 *values, guint count)
{
  guint kept = 0;
  if (count > 0)
    qsort (values, count, sizeof *values, term_compare);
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
  double bugs = lineage_count_matched (index->lineage) + PRIOR_BUGS;
  double surprise = log ((bugs + 1) / (MAX (count, 1) + PRIOR_BUGS * expected_share)) / log (bugs);
  /* Squared, or a runtime's forty words of boilerplate would outweigh the five that name the fault. */
  return surprise * surprise;
}
