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
} Entry;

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
  *roster = (Roster){ id, g_array_new (FALSE, FALSE, sizeof (Entry)), g_hash_table_new (NULL, NULL) };
  g_autoptr (Query) row =
      db_query (store, "SELECT test_deletions, entries FROM rosters WHERE id = ?", DB_INT (id));
  if (db_next (row))
    {
      gsize size = 0;
      gconstpointer entries = db_blob (row, 1, &size);
      g_array_append_vals (roster->entries, entries, size / sizeof (Entry));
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
                   DB_TEXT (job), DB_INT (sizeof (Entry)), DB_INT (SPARE_ENTRIES)))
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
      Entry *entry = &g_array_index (roster->entries, Entry, i);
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
  if (guess <= roster->entries->len && g_array_index (roster->entries, Entry, guess - 1).key == key)
    return guess;
  guint place = GPOINTER_TO_UINT (g_hash_table_lookup (roster->places, GSIZE_TO_POINTER (key)));
  if (place != 0)
    return place;

  g_array_append_vals (roster->entries, &(Entry){ key }, 1);
  g_hash_table_insert (roster->places, GSIZE_TO_POINTER (key), GUINT_TO_POINTER (roster->entries->len));
  roster->has_changed = TRUE;
  return roster->entries->len;
}

/* Each key is stored as the step from the place of the one before it. */
typedef struct
{
  Roster *roster;
  guint32 place;
  gboolean is_damaged;
} Cursor;

static guint64
key_to_step (guint64 key, gpointer data)
{
  Cursor *cursor = data;
  guint32 before = cursor->place;
  cursor->place = place_of (cursor->roster, key, before + 1);
  return cursor->place - before;
}

static guint64
step_to_key (guint64 step, gpointer data)
{
  Cursor *cursor = data;
  cursor->place += step;
  cursor->is_damaged |= cursor->place == 0 || cursor->place > cursor->roster->entries->len;
  return cursor->is_damaged ? 0 : g_array_index (cursor->roster->entries, Entry, cursor->place - 1).key;
}

GBytes *
roster_pack (Roster *roster, const GByteArray *cases)
{
  g_autoptr (GByteArray) copy = g_byte_array_append (g_byte_array_new (), cases->data, cases->len);
  run_tests_map_keys (copy, key_to_step, &(Cursor){ roster });
  return frame_pack (copy->data, copy->len);
}

GByteArray *
roster_unpack (const Roster *roster, gconstpointer frame, gsize size)
{
  g_autoptr (GByteArray) cases = frame_unpack (frame, size);
  Cursor cursor = { (Roster *)roster };
  if (cases != NULL && roster->id != 0)
    run_tests_map_keys (cases, step_to_key, &cursor);
  return cursor.is_damaged ? NULL : g_steal_pointer (&cases);
}

gboolean
roster_save (Store *store, Roster *roster, const Run *run, const QuietCases *quiet, GError **error)
{
  guint count = quiet != NULL ? quiet->cases->len : 0;
  for (guint i = 0, place = 0; i < count; i++)
    {
      guint64 key = g_array_index (quiet->cases, QuietCase, i).key;
      place = place_of (roster, key, place + 1);
      Entry *entry = &g_array_index (roster->entries, Entry, place - 1);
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
             DB_BLOB (roster->entries->data, roster->entries->len * sizeof (Entry)), DB_INT (roster->id));
}
