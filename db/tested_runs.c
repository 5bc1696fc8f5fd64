/* Reads which tests a release's runs ran. That takes a row for each run, so a connection keeps what it has
 * read, and adds the runs that came since. */
#include "bot/ports/store_measures.h"
#include "db/connection.h"
#include "db/tally_run.h"
#include "db/test_packing.h"

/* For all releases of one connection: half of its page cache. */
#define MAX_KEPT_BYTES (8 << 20)

/* The counted runs of all releases at one moment. */
typedef struct
{
  gint64 revision; /* rises by one for each that is stored or removed */
  RunId newest;
} Stamp;

typedef struct
{
  TestedRuns *tested;
  Stamp stamp; /* from before they were read */
  gint64 now;
  gsize bytes;
} KeptRuns;

static void
kept_free (gpointer data)
{
  KeptRuns *kept = data;
  tested_runs_unref (kept->tested);
  g_free (kept);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (KeptRuns, kept_free)

/* Most runs have the very bytes of another, so @by_frame keeps what each frame gave. @row has the frame, or
 * NULL, and then whether no test is missing. */
static const TestResults *
read_test_set (Query *row, TestedRuns *tested, GHashTable *by_frame)
{
  gsize size = 0;
  gconstpointer frame = db_blob (row, 0, &size);
  gboolean whole = db_int (row, 1) != 0;
  g_autoptr (GBytes) key = g_bytes_new (frame, size);
  const TestResults *set = whole ? g_hash_table_lookup (by_frame, key) : NULL;
  if (set != NULL)
    return set;

  g_autoptr (TestResults) results = test_results_new ();
  results->others = whole ? TEST_ABSENT : TEST_UNKNOWN;
  if (frame != NULL && !outcomes_unpack (frame, size, results))
    return NULL;
  set = tested_runs_share (tested, results);
  if (whole)
    g_hash_table_insert (by_frame, g_steal_pointer (&key), (gpointer)set);
  return set;
}

static RunId
last_run (const TestedRuns *tested)
{
  return tested->runs->len > 0 ? g_array_index (tested->runs, TestedRun, tested->runs->len - 1).run : 0;
}

/* Adds the runs after the last of @tested and before @end. */
static gboolean
add_runs (Store *store, TestedRuns *tested, const char *release, gint64 now, RunId end, GError **error)
{
  g_autoptr (GHashTable) by_frame =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  g_autoptr (Query) row = db_query (
      store,
      "SELECT outcomes, whole AND NOT partial, r.id, tally, r.job, t.finished, blind"
      " FROM tallied_runs t CROSS JOIN runs r ON r.id = t.run LEFT JOIN test_results x ON x.run = t.run"
      " WHERE t.run > ? AND t.run < ? AND t.finished <= ? AND r.release = ? ORDER BY t.run",
      DB_INT (last_run (tested)), DB_INT (end), DB_INT (now), DB_TEXT (release));
  while (db_next (row))
    {
      TestedRun run = { db_int (row, 2), db_int (row, 3),      g_intern_string (db_text (row, 4)),
                        db_int (row, 5), db_int (row, 6) != 0, read_test_set (row, tested, by_frame) };
      if (run.tests == NULL)
        return db_fail_damaged (store, "a run's test results cannot be read", error);
      g_array_append_val (tested->runs, run);
    }
  return db_finish (row, error);
}

/* Makes @kept the first runs of what a reading at @now and up to @end gives: as it is, or else empty. */
static gboolean
revalidate (Store *store, KeptRuns *kept, gint64 now, RunId end, GError **error)
{
  RunId last = last_run (kept->tested);
  g_autoptr (Query) row =
      db_query (store,
                "SELECT revision, (SELECT max (run) FROM tallied_runs),"
                "  ?1 > 0 AND revision = ?2 + (SELECT count (*) FROM tallied_runs WHERE run > ?3)"
                "  AND NOT EXISTS (SELECT 1 FROM runs WHERE finished > ?4 AND finished <= ?5 AND +id <= ?1)"
                " FROM measure_revision",
                DB_INT (last), DB_INT (kept->stamp.revision), DB_INT (kept->stamp.newest), DB_INT (kept->now),
                DB_INT (now));
  gboolean has_only_grown = db_next (row) && db_int (row, 2) != 0;
  if (!has_only_grown || now < kept->now || end <= last || tested_runs_are_shared (kept->tested))
    {
      tested_runs_unref (kept->tested);
      kept->tested = tested_runs_new ();
    }
  kept->stamp = (Stamp){ db_int (row, 0), db_int (row, 1) };
  kept->now = now;
  return db_finish (row, error);
}

static KeptRuns *
take_kept (Store *store, const char *release)
{
  KeptRuns *kept = NULL;
  if (store->tested_runs == NULL)
    store->tested_runs = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, kept_free);
  if (g_hash_table_steal_extended (store->tested_runs, release, NULL, (gpointer *)&kept))
    return kept;
  return g_memdup2 (&(KeptRuns){ tested_runs_new () }, sizeof (KeptRuns));
}

/* Takes over @kept. */
static void
keep (Store *store, const char *release, KeptRuns *kept)
{
  gsize bytes = kept->bytes = tested_runs_size (kept->tested);
  g_autoptr (GList) others = g_hash_table_get_values (store->tested_runs);
  for (GList *other = others; other != NULL; other = other->next)
    bytes += ((const KeptRuns *)other->data)->bytes;

  /* What a transaction has written may yet be rolled back. */
  if (kept->bytes > MAX_KEPT_BYTES || sqlite3_txn_state (store->db, NULL) == SQLITE_TXN_WRITE)
    {
      kept_free (kept);
      return;
    }
  if (bytes > MAX_KEPT_BYTES)
    g_hash_table_remove_all (store->tested_runs);
  g_hash_table_insert (store->tested_runs, (gpointer)g_intern_string (release), kept);
}

TestedRuns *
store_tested_runs (Store *store, const char *release, gint64 now, gboolean only_matched, GError **error)
{
  RunId end = G_MAXINT64;
  if (only_matched && !db_first_unmatched_run (store, now, &end, error))
    return NULL;

  g_autoptr (KeptRuns) kept = take_kept (store, release);
  if (!revalidate (store, kept, now, end, error) || !add_runs (store, kept->tested, release, now, end, error))
    return NULL;
  TestedRuns *tested = tested_runs_ref (kept->tested);
  keep (store, release, g_steal_pointer (&kept));
  return tested;
}
