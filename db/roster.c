#include "db/roster.h"

#include "bot/read/run_tests.h"
#include "db/connection.h"
#include "db/frame.h"
#include "db/tests.h"

/* A job whose keys keep changing gets a new roster once it has this many more than twice its largest run. */
#define SPARE_ENTRIES 20000

typedef struct __attribute__ ((packed))
{
  guint64 key;
  guint32 test; /* 0 while it is not known */
} RosterEntry;

struct Roster
{
  gint64 id;
  GArray *entries;
  GHashTable *places; /* from a key to its place, counted from 1 */
  gint64 test_deletions;
  gboolean has_changed;
};

void
roster_free (Roster *roster)
{
  if (roster == NULL)
    return;
  g_array_unref (roster->entries);
  g_hash_table_unref (roster->places);
  g_free (roster);
}

gint64
roster_id (const Roster *roster)
{
  return roster->id;
}

Roster *
roster_get (Store *store, gint64 id, GError **error)
{
  g_autoptr (Roster) roster = g_new (Roster, 1);
  *roster = (Roster){ id, g_array_new (FALSE, FALSE, sizeof (RosterEntry)), g_hash_table_new (NULL, NULL) };
  g_autoptr (Query) row =
      db_query (store, "SELECT test_deletions, entries FROM rosters WHERE id = ?", DB_INT (id));
  if (db_next (row))
    {
      gsize size = 0;
      gconstpointer entries = db_blob (row, 1, &size);
      g_array_append_vals (roster->entries, entries, size / sizeof (RosterEntry));
      roster->test_deletions = db_int (row, 0);
    }
  return db_finish (row, error) ? g_steal_pointer (&roster) : NULL;
}

static gboolean
find_or_start (Store *store, const char *job, gint64 *out_id, GError **error)
{
  if (!db_get_int (store, out_id, error,
                   "SELECT id FROM rosters WHERE id = (SELECT max (id) FROM rosters WHERE job = ?)"
                   " AND length (entries) / ? < 2 * largest_run + ?",
                   DB_TEXT (job), DB_INT (sizeof (RosterEntry)), DB_INT (SPARE_ENTRIES)))
    return FALSE;
  return *out_id != 0
         || db_get_int (store, out_id, error, "INSERT INTO rosters VALUES (NULL, ?, 0, 0, x'') RETURNING id",
                        DB_TEXT (job));
}

Roster *
roster_of_job (Store *store, const char *job, GError **error)
{
  gint64 id = 0;
  if (!find_or_start (store, job, &id, error) || !tests_refresh_ids (store, error))
    return NULL;
  Roster *roster = roster_get (store, id, error);
  if (roster == NULL)
    return NULL;

  for (guint i = 0; i < roster->entries->len; i++)
    {
      RosterEntry *entry = &g_array_index (roster->entries, RosterEntry, i);
      g_hash_table_insert (roster->places, GSIZE_TO_POINTER (entry->key), GUINT_TO_POINTER (i + 1));
      if (roster->test_deletions != store->test_deletions)
        entry->test = 0;
      if (entry->test != 0)
        g_hash_table_insert (store->test_ids, GSIZE_TO_POINTER (entry->key), GUINT_TO_POINTER (entry->test));
    }
  return roster;
}

/* @guess is tried first, since a report mostly has its cases in the order of the last one. */
static guint
place_of (Roster *roster, guint64 key, guint guess)
{
  if (guess <= roster->entries->len && g_array_index (roster->entries, RosterEntry, guess - 1).key == key)
    return guess;
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (roster->places, GSIZE_TO_POINTER (key)));
  if (place != 0)
    return place;

  g_array_append_vals (roster->entries, &(RosterEntry){ key }, 1);
  g_hash_table_insert (roster->places, GSIZE_TO_POINTER (key), GUINT_TO_POINTER (roster->entries->len));
  roster->has_changed = TRUE;
  return roster->entries->len;
}

/* A packed record starts with this. A byte for each of those entries follows, which counts its passes, and
 * then the cases of the keys that failed. */
typedef struct
{
  guint32 start;
  guint32 length;
} RosterSpan;

GBytes *
roster_pack (Roster *roster, const GByteArray *cases)
{
  g_autoptr (GArray) passes = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GByteArray) rest = run_tests_part_passes (cases, passes);
  g_autofree guint *places = g_new (guint, passes->len + 1);
  guint lowest = G_MAXUINT, highest = 0;
  for (guint i = 0, place = 0; i < passes->len; i++)
    {
      places[i] = place = place_of (roster, g_array_index (passes, guint64, i), place + 1);
      lowest = MIN (lowest, place);
      highest = MAX (highest, place);
    }

  RosterSpan span = passes->len > 0 ? (RosterSpan){ lowest - 1, highest - lowest + 1 } : (RosterSpan){ 0 };
  gsize size = sizeof span + span.length;
  g_autoptr (GByteArray) packed = g_byte_array_new_take (g_malloc0 (size), size);
  memcpy (packed->data, &span, sizeof span);
  guint8 *counts = packed->data + sizeof span;
  for (guint i = 0; i < passes->len; i++)
    counts[places[i] - lowest] += counts[places[i] - lowest] < G_MAXUINT8;
  g_byte_array_append (packed, rest->data, rest->len);
  return frame_pack (packed->data, packed->len);
}

GByteArray *
roster_unpack (const Roster *roster, gconstpointer frame, gsize size)
{
  g_autoptr (GByteArray) packed = frame_unpack (frame, size);
  if (packed == NULL || roster->id == 0)
    return g_steal_pointer (&packed);

  RosterSpan span;
  if (packed->len < sizeof span)
    return NULL;
  memcpy (&span, packed->data, sizeof span);
  if (span.length > packed->len - sizeof span || (gsize)span.start + span.length > roster->entries->len)
    return NULL;

  const guint8 *counts = packed->data + sizeof span;
  GByteArray *cases = g_byte_array_append (g_byte_array_new (), counts + span.length,
                                           packed->len - sizeof span - span.length);
  for (guint i = 0; i < span.length; i++)
    for (guint pass = 0; pass < counts[i]; pass++)
      run_tests_append_pass (cases, g_array_index (roster->entries, RosterEntry, span.start + i).key);
  return cases;
}

gboolean
roster_save (Store *store, Roster *roster, const Run *run, const QuietCases *quiet, GError **error)
{
  guint count = quiet != NULL ? quiet->cases->len : 0;
  for (guint i = 0, place = 0; i < count; i++)
    {
      guint64 key = g_array_index (quiet->cases, QuietCase, i).key;
      place = place_of (roster, key, place + 1);
      RosterEntry *entry = &g_array_index (roster->entries, RosterEntry, place - 1);
      if (entry->test != 0)
        continue;
      entry->test = GPOINTER_TO_UINT (g_hash_table_lookup (store->test_ids, GSIZE_TO_POINTER (key)));
      roster->has_changed = TRUE;
    }
  return !roster->has_changed
         || db_run (
             store, error,
             "UPDATE rosters SET largest_run = max (largest_run, ?, ?), test_deletions = ?, entries = ?"
             " WHERE id = ?",
             DB_INT (count), DB_INT (run->tests), DB_INT (store->test_deletions),
             DB_BLOB (roster->entries->data, roster->entries->len * sizeof (RosterEntry)),
             DB_INT (roster->id));
}
