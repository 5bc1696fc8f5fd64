/* The runs of a subject or a test, as places in the tallies. */
#include "bot/ports/store_measures.h"
#include "db/db.h"

/* @runs is a query with the column `run`. Its own values start at ?2. */
#define COUNTED_RUNS(runs)                                                                                   \
  "SELECT r.run, r.tally, j.release, r.finished, r.seconds, r.blind FROM (" runs ") s"                       \
  " CROSS JOIN tallied_runs r ON r.run = s.run CROSS JOIN tallies t ON t.id = r.tally"                       \
  " CROSS JOIN tally_jobs j ON j.id = t.job WHERE r.finished <= ?1 ORDER BY s.run"

static GArray *
read_counted_runs (Query *taken, GError **error)
{
  g_autoptr (Query) query = taken;
  g_autoptr (GArray) counted = g_array_new (FALSE, FALSE, sizeof (CountedRun));
  const char *release = NULL;
  while (db_next (query))
    {
      if (g_strcmp0 (release, db_text (query, 2)) != 0)
        release = g_intern_string (db_text (query, 2));
      CountedRun found = { db_int (query, 0), db_int (query, 1), release,
                           db_int (query, 3), db_int (query, 4), db_int (query, 5) != 0 };
      g_array_append_val (counted, found);
    }
  return db_finish (query, error) ? g_steal_pointer (&counted) : NULL;
}

GArray *
store_subject_counted_runs (Store *store, Subject subject, gint64 now, GError **error)
{
  g_autofree char *key = subject_key (subject);
  Query *query = db_query (store, COUNTED_RUNS ("SELECT run FROM subject_runs WHERE subject = ?2"),
                           DB_INT (now), DB_TEXT (key));
  return read_counted_runs (query, error);
}

GArray *
store_clone_counted_runs (Store *store, BugId bug, gint64 now, GError **error)
{
  /* The unary plus drops the column's affinity, which would keep the index of clones from being used. */
  return read_counted_runs (
      db_query (
          store,
          COUNTED_RUNS (
              "WITH RECURSIVE family (id) AS (SELECT ?2"
              " UNION SELECT json_extract (fields, '$.clone_of') FROM family JOIN bugs USING (id)"
              " UNION SELECT b.id FROM family f JOIN bugs b ON json_extract (fields, '$.clone_of') = +f.id"
              "  WHERE f.id > 0)"
              " SELECT DISTINCT run FROM links WHERE bug IN family"),
          DB_INT (now), DB_INT (bug)),
      error);
}

GArray *
store_test_counted_runs (Store *store, TestId test, gint64 now, GError **error)
{
  return read_counted_runs (db_query (store,
                                      COUNTED_RUNS ("SELECT run FROM failures WHERE test = ?2 AND NOT flake"),
                                      DB_INT (now), DB_INT (test)),
                            error);
}

json_object *
store_common_tests (Store *store, Subject subject, GArray *counted, int limit, GError **error)
{
  g_autofree char *key = subject_key (subject);
  g_autoptr (json_object) runs = json_object_new_array ();
  for (guint i = 0; i < counted->len; i++)
    json_append_int (runs, g_array_index (counted, CountedRun, i).run);
  return db_rows (store, error,
                  "SELECT t.id, t.name, runs, cited FROM ("
                  "  SELECT f.test, count (*) AS runs, count (*) FILTER (WHERE f.test = named.id) AS cited"
                  "  FROM json_each (?1) LEFT JOIN subject_runs s ON s.subject = ?3 AND s.run = value"
                  "  LEFT JOIN tests named ON named.name = s.test"
                  "  CROSS JOIN failures f INDEXED BY failures_by_run ON f.run = value"
                  "  WHERE NOT flake AND NOT wrapper GROUP BY f.test)"
                  " CROSS JOIN tests t ON t.id = test ORDER BY cited DESC, runs DESC, t.name LIMIT ?2",
                  DB_TEXT (json_format (runs)), DB_INT (limit), DB_TEXT (key));
}
