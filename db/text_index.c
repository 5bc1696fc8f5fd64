/* Writes the index. Consecutive chunks share a bitmap until it is full enough; they are a group. Reading
 * every bitmap would be most of a search's time, so each full segment of groups is transposed: one slice then
 * has the same bit of all its groups, and a search reads only the slices of the bits that it asks for. */
#include "db/text_index.h"

#include "db/db.h"

#include <string.h>

#define MAX_FILL 0.5

/* A group's weight is what a match in it costs to unpack, in bytes. */
#define MAX_WEIGHT (192 << 10)
#define WEIGHT_OF_CHUNK (2 << 10)

G_STATIC_ASSERT (SLICES_PER_ROW *SEGMENT_GROUPS == BITMAP_BITS);

/* Returns whether the two together leave enough bits clear. */
static gboolean
merge (const guint8 *a, const guint8 *b, guint8 *both)
{
  guint set = 0;
  for (gsize i = 0; i < BITMAP_SIZE; i += sizeof (guint64))
    {
      guint64 left, right;
      memcpy (&left, a + i, sizeof left);
      memcpy (&right, b + i, sizeof right);
      left |= right;
      memcpy (both + i, &left, sizeof left);
      set += __builtin_popcountll (left);
    }
  return set <= MAX_FILL * BITMAP_BITS;
}

static gboolean
join_last_group (Store *store, gint64 chunk, gint64 weight, const guint8 *bits, gboolean *out_joined,
                 GError **error)
{
  g_autoptr (Query) query = db_query (
      store,
      "SELECT id, weight, bits FROM text_bitmaps CROSS JOIN text_groups USING (id) ORDER BY id DESC LIMIT 1");
  if (!db_next (query))
    return db_finish (query, error);

  gint64 group = db_int (query, 0);
  gsize size = 0;
  const guint8 *last = db_blob (query, 2, &size);
  guint8 both[BITMAP_SIZE];
  weight += db_int (query, 1);
  *out_joined = weight <= MAX_WEIGHT && size == BITMAP_SIZE && merge (last, bits, both);
  if (!db_finish (query, error))
    return FALSE;
  return !*out_joined
         || (db_run (store, error, "UPDATE text_groups SET last_chunk = ?, weight = ? WHERE id = ?",
                     DB_INT (chunk), DB_INT (weight), DB_INT (group))
             && db_run (store, error, "UPDATE text_bitmaps SET bits = ? WHERE id = ?",
                        DB_BLOB (both, BITMAP_SIZE), DB_INT (group)));
}

static void
transpose (const guint8 *bits, gsize size, gsize column, guint8 *slices)
{
  for (gsize byte = 0; byte < BITMAP_SIZE; byte++)
    for (guint left = size == BITMAP_SIZE ? bits[byte] : 0xff; left != 0; left &= left - 1)
      bit_set (slices + (byte * 8 + __builtin_ctz (left)) * SLICE_SIZE, column);
}

/* Turns the waiting bitmaps, which are those of the segment that starts at group @first, into slices. */
static gboolean
seal_segment (Store *store, gint64 first, GError **error)
{
  g_autofree guint8 *slices = g_malloc0 (BITMAP_BITS * SLICE_SIZE);
  g_autoptr (Query) query = db_query (store, "SELECT id, bits FROM text_bitmaps");
  gboolean any = FALSE;
  for (; db_next (query); any = TRUE)
    {
      gsize size = 0;
      const guint8 *bits = db_blob (query, 1, &size);
      transpose (bits, size, db_int (query, 0) % SEGMENT_GROUPS, slices);
    }
  if (!db_finish (query, error) || !db_run (store, error, "DELETE FROM text_bitmaps"))
    return FALSE;
  for (gint64 row = 0; any && row < SEGMENT_GROUPS; row++)
    if (!db_run (store, error, "INSERT INTO text_slices VALUES (?, ?)", DB_INT (first + row),
                 DB_BLOB (slices + row * BITMAP_SIZE, BITMAP_SIZE)))
      return FALSE;
  return TRUE;
}

gboolean
text_index_add (Store *store, gint64 chunk, gsize size, const guint8 *bits, GError **error)
{
  gint64 weight = (gint64)size + WEIGHT_OF_CHUNK;
  gboolean joined = FALSE;
  if (!join_last_group (store, chunk, weight, bits, &joined, error))
    return FALSE;
  if (joined)
    return TRUE;

  if (!db_run (store, error, "INSERT INTO text_groups (first_chunk, last_chunk, weight) VALUES (?1, ?1, ?2)",
               DB_INT (chunk), DB_INT (weight)))
    return FALSE;
  gint64 group = db_last_id (store);
  return (group % SEGMENT_GROUPS != 0 || seal_segment (store, group - SEGMENT_GROUPS, error))
         && db_run (store, error, "INSERT INTO text_bitmaps VALUES (?, ?)", DB_INT (group),
                    DB_BLOB (bits, BITMAP_SIZE));
}
