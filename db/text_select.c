/* Reads the index: from patterns to the groups that may match, and from those to their chunks and runs.
 * A bitmap or slice of the wrong size is damaged, and rules nothing out. */
#include "bot/search/pattern.h"
#include "db/text_index.h"

#include "db/db.h"

#include <stdlib.h>
#include <string.h>

typedef struct
{
  gint64 first;
  gint64 last;
} RowRange;

struct TextSelection
{
  RunId last_run; /* the index was read before later runs were stored */
  GArray *chunks; /* IdRanges in order */
  GHashTable *runs;
};

/* What a group must have: for some pattern, in every clause, of some literal, all bits. Each level is an
 * array of the next, down to a GArray of bit numbers. */
static GPtrArray *
condition_of (const Pattern *pattern)
{
  GPtrArray *literals = pattern_literals (pattern);
  GPtrArray *clauses = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < literals->len; i++)
    {
      GPtrArray *clause = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);
      for (char **literal = literals->pdata[i]; *literal != NULL; literal++)
        g_ptr_array_add (clause, text_bitmap_bits_of (*literal, pattern_has_exact_case (pattern)));
      g_ptr_array_add (clauses, clause);
    }
  return clauses;
}

static gboolean
bitmap_has_any (const guint8 *bitmap, const GPtrArray *clause)
{
  for (guint i = 0; i < clause->len; i++)
    {
      const GArray *bits = clause->pdata[i];
      guint found = 0;
      while (found < bits->len && bit_is_set (bitmap, g_array_index (bits, guint, found)))
        found++;
      if (found == bits->len)
        return TRUE;
    }
  return FALSE;
}

static gboolean
find_in_bitmaps (Store *store, const GPtrArray *clauses, GArray *groups, GError **error)
{
  g_autoptr (Query) query = db_query (store, "SELECT id, bits FROM text_bitmaps");
  while (db_next (query))
    {
      gsize size = 0;
      const guint8 *bitmap = db_blob (query, 1, &size);
      gboolean passes = TRUE;
      for (guint i = 0; passes && size == BITMAP_SIZE && i < clauses->len; i++)
        passes = bitmap_has_any (bitmap, clauses->pdata[i]);
      if (passes)
        g_array_append_vals (groups, &(gint64){ db_int (query, 0) }, 1);
    }
  return db_finish (query, error);
}

/* A bit for each group of a segment. */
typedef struct
{
  guint8 bits[SLICE_SIZE];
} Slice;

static gboolean
slice_is_empty (const Slice *slice)
{
  return memcmp (slice, &(Slice){ 0 }, sizeof *slice) == 0;
}

/* Takes the groups that lack one of @bits out of @left. */
static gboolean
keep_with_all (Store *store, gint64 segment, const GArray *bits, Slice *left, GError **error)
{
  for (guint i = 0; i < bits->len && !slice_is_empty (left); i++)
    {
      guint bit = g_array_index (bits, guint, i);
      g_autoptr (Query) query = db_query (store, "SELECT bits FROM text_slices WHERE id = ?",
                                          DB_INT (segment + bit / SLICES_PER_ROW));
      gsize size = 0;
      const guint8 *row = db_next (query) ? db_blob (query, 0, &size) : NULL;
      for (gsize byte = 0; size == BITMAP_SIZE && byte < SLICE_SIZE; byte++)
        left->bits[byte] &= row[bit % SLICES_PER_ROW * SLICE_SIZE + byte];
      if (!db_finish (query, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
keep_with_any (Store *store, gint64 segment, const GPtrArray *clause, Slice *left, GError **error)
{
  Slice kept = { 0 };
  for (guint i = 0; i < clause->len; i++)
    {
      Slice with_literal = *left;
      if (!keep_with_all (store, segment, clause->pdata[i], &with_literal, error))
        return FALSE;
      for (gsize byte = 0; byte < SLICE_SIZE; byte++)
        kept.bits[byte] |= with_literal.bits[byte];
    }
  *left = kept;
  return TRUE;
}

/* The open query makes all the reads one transaction, which spares each of them the locking. */
static gboolean
find_in_segments (Store *store, const GPtrArray *clauses, GArray *groups, GError **error)
{
  g_autoptr (Query) segments =
      db_query (store,
                "WITH RECURSIVE segments (id) AS (SELECT min (id) FROM text_slices UNION ALL"
                " SELECT (SELECT min (id) FROM text_slices WHERE id >= segments.id + ?)"
                " FROM segments WHERE id NOT NULL) SELECT id FROM segments WHERE id NOT NULL",
                DB_INT (SEGMENT_GROUPS));
  while (db_next (segments))
    {
      gint64 segment = db_int (segments, 0);
      Slice left;
      memset (&left, 0xff, sizeof left);
      for (guint i = 0; i < clauses->len; i++)
        if (!keep_with_any (store, segment, clauses->pdata[i], &left, error))
          return FALSE;
      for (gint64 column = 0; column < SEGMENT_GROUPS; column++)
        if (bit_is_set (left.bits, column))
          g_array_append_vals (groups, &(gint64){ segment + column }, 1);
    }
  return db_finish (segments, error);
}

static gboolean
select_groups (Store *store, RowRange groups, TextSelection *selection, GError **error)
{
  g_autoptr (Query) ends =
      db_query (store, "SELECT min (first_chunk), max (last_chunk) FROM text_groups WHERE id BETWEEN ? AND ?",
                DB_INT (groups.first), DB_INT (groups.last));
  if (!db_next (ends) || db_int (ends, 0) == 0)
    return db_finish (ends, error);
  RowRange chunks = { db_int (ends, 0), db_int (ends, 1) };
  g_array_append_val (selection->chunks, chunks);

  g_autoptr (Query) files =
      db_query (store, "SELECT first_chunk, run FROM text_files WHERE last_chunk >= ? ORDER BY last_chunk",
                DB_INT (chunks.first));
  while (db_next (files) && db_int (files, 0) <= chunks.last)
    g_hash_table_add (selection->runs, GSIZE_TO_POINTER (db_int (files, 1)));
  return db_finish (files, error);
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  gint64 left = *(const gint64 *)a, right = *(const gint64 *)b;
  return (left > right) - (left < right);
}

/* Bitmaps are read before segments, so a segment that is sealed in between is seen twice and not missed. */
static GArray *
find_groups (Store *store, GPtrArray *patterns, GError **error)
{
  g_autoptr (GArray) groups = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = 0; i < patterns->len; i++)
    {
      g_autoptr (GPtrArray) clauses = condition_of (patterns->pdata[i]);
      if (!find_in_bitmaps (store, clauses, groups, error)
          || !find_in_segments (store, clauses, groups, error))
        return NULL;
    }
  g_array_sort (groups, compare_ids);
  return g_steal_pointer (&groups);
}

TextSelection *
store_text_select (Store *store, GPtrArray *patterns, GError **error)
{
  g_autoptr (TextSelection) selection = g_new0 (TextSelection, 1);
  selection->chunks = g_array_new (FALSE, FALSE, sizeof (RowRange));
  selection->runs = g_hash_table_new (NULL, NULL);
  if (!db_get_int (store, &selection->last_run, error, "SELECT max (run) FROM text_files"))
    return NULL;
  g_autoptr (GArray) groups = find_groups (store, patterns, error);
  if (groups == NULL)
    return NULL;

  for (guint i = 0; i < groups->len;)
    {
      RowRange adjacent = { g_array_index (groups, gint64, i), g_array_index (groups, gint64, i) };
      for (; i < groups->len && g_array_index (groups, gint64, i) <= adjacent.last + 1; i++)
        adjacent.last = g_array_index (groups, gint64, i);
      if (!select_groups (store, adjacent, selection, error))
        return NULL;
    }
  return g_steal_pointer (&selection);
}

void
text_selection_free (TextSelection *selection)
{
  g_array_unref (selection->chunks);
  g_hash_table_unref (selection->runs);
  g_free (selection);
}

gboolean
text_selection_has_run (const TextSelection *selection, RunId run)
{
  return selection == NULL || run > selection->last_run
         || g_hash_table_contains (selection->runs, GSIZE_TO_POINTER (run));
}

static int
compare_id_with_range (gconstpointer id, gconstpointer element)
{
  const RowRange *range = element;
  return (*(const gint64 *)id > range->last) - (*(const gint64 *)id < range->first);
}

gboolean
text_selection_has_chunk (const TextSelection *selection, RunId run, gint64 chunk)
{
  return selection == NULL || run > selection->last_run
         || bsearch (&chunk, selection->chunks->data, selection->chunks->len, sizeof (RowRange),
                     compare_id_with_range)
                != NULL;
}
