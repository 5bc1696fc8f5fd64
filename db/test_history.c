#include "bot/ports/store_test_history.h"

#include "db/db.h"

/* Gives a table from each tally's id to its HistoryRun, still without a run. */
static GHashTable *
read_places (Store *store, const RunFilter *filter, HistoryRuns *tested, GError **error)
{
  g_autoptr (GHashTable) places = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (Query) row = db_query (
      store,
      "SELECT t.id, nullif (t.payload, ''), j.id, j.job, j.release, j.variants"
      " FROM tally_jobs j CROSS JOIN tallies t ON t.job = j.id"
      " WHERE (?1 IS NULL OR j.job = ?1 OR j.job GLOB ?1) AND (?2 IS NULL OR j.release = ?2) ORDER BY j.id",
      DB_TEXT (filter->job), DB_TEXT (filter->release));
  for (gint64 job = 0; db_next (row); job = db_int (row, 2))
    {
      if (job != db_int (row, 2))
        {
          json_object *variants = json_parse (db_text (row, 5), -1, NULL);
          HistoryJob added = { g_strdup (db_text (row, 3)), g_strdup (db_text (row, 4)),
                               variants ? variants : json_object_new_object () };
          g_ptr_array_add (tested->jobs, g_memdup2 (&added, sizeof added));
        }
      const char *payload = db_text (row, 1);
      HistoryRun place = { .payload =
                               payload ? g_string_chunk_insert_const (tested->payloads, payload) : NULL,
                           .job = tested->jobs->len - 1 };
      g_hash_table_insert (places, GSIZE_TO_POINTER (db_int (row, 0)), g_memdup2 (&place, sizeof place));
    }
  return db_finish (row, error) ? g_steal_pointer (&places) : NULL;
}

gboolean
store_history_runs (Store *store, const RunFilter *filter, HistoryRuns *tested, GError **error)
{
  g_autoptr (GHashTable) places = read_places (store, filter, tested, error);
  if (places == NULL)
    return FALSE;

  g_autoptr (Query) row =
      db_query (store, "SELECT run, finished, tally FROM tallied_runs WHERE finished > ? AND finished <= ?",
                DB_INT (filter->since), DB_INT (filter->until));
  while (db_next (row))
    {
      const HistoryRun *place = g_hash_table_lookup (places, GSIZE_TO_POINTER (db_int (row, 2)));
      if (place != NULL)
        g_array_append_vals (
            tested->runs, &(HistoryRun){ db_int (row, 0), db_int (row, 1), place->payload, place->job }, 1);
    }
  return db_finish (row, error);
}

gboolean
store_release_last_finish (Store *store, const char *release, gint64 until, gint64 *out_time, GError **error)
{
  return db_get_int (store, out_time, error,
                     "SELECT r.finished FROM runs r CROSS JOIN tallied_runs ON run = r.id"
                     " WHERE release = ? AND r.finished <= ? ORDER BY r.finished DESC LIMIT 1",
                     DB_TEXT (release), DB_INT (until));
}

GPtrArray *
store_test_names (Store *store, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (Query) row = db_query (store, "SELECT id, name FROM tests ORDER BY id");
  while (db_next (row))
    {
      g_ptr_array_set_size (names, (int)db_int (row, 0));
      g_ptr_array_add (names, g_strdup (db_text (row, 1)));
    }
  return db_finish (row, error) ? g_steal_pointer (&names) : NULL;
}

gboolean
store_test_is_wrapper (Store *store, TestId test, gboolean *out_is_wrapper, GError **error)
{
  gint64 found = 0;
  gboolean done = db_get_int (store, &found, error,
                              "SELECT EXISTS (SELECT 1 FROM failures WHERE test = ?1)"
                              " AND NOT EXISTS (SELECT 1 FROM failures WHERE test = ?1 AND NOT wrapper)",
                              DB_INT (test));
  *out_is_wrapper = found != 0;
  return done;
}

json_object *
store_test_subjects (Store *store, TestId test, GArray *runs, GError **error)
{
  /* A subject's run names one test, so the others of the same fault come from the occurrences. */
  g_autoptr (json_object) ids = json_from_ints (runs);
  return db_rows (
      store, error,
      "WITH failed AS MATERIALIZED (SELECT DISTINCT value AS run FROM json_each (?2)),"
      " own AS MATERIALIZED (SELECT o.run, o.bug, coalesce (c.merged_into, c.id) AS cluster FROM failed"
      "   CROSS JOIN failures f ON f.test = ?1 AND f.run = failed.run"
      "   CROSS JOIN occurrences o ON o.run = failed.run AND o.failure = f.id"
      "   CROSS JOIN symptoms y ON y.id = o.symptom LEFT JOIN clusters c ON c.id = y.cluster),"
      " found AS (SELECT l.run, subject FROM own CROSS JOIN subject_runs l"
      "     ON l.subject = own.cluster AND l.run = own.run WHERE own.bug IS NULL"
      "   UNION SELECT run, subject FROM own CROSS JOIN subject_runs USING (bug, run)"
      "   UNION SELECT run, subject FROM failed CROSS JOIN subject_runs USING (run)"
      "     WHERE test = (SELECT name FROM tests WHERE id = ?1))"
      " SELECT s.bug, s.cluster, (SELECT title FROM clusters WHERE id = s.key) AS title, count (*) AS runs"
      " FROM found CROSS JOIN subjects s ON s.key = subject GROUP BY s.key ORDER BY 4 DESC, 1, 2",
      DB_INT (test), DB_TEXT (json_format (ids)));
}
