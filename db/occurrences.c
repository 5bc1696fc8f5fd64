/* Where failed runs show their symptoms. */
#include "bot/ports/store_symptoms.h"
#include "db/rows.h"

#include <string.h>

static gboolean
add_occurrence (Store *store, RunId run, const Occurrence *occurrence, GError **error)
{
  const Symptom *symptom = &occurrence->symptom;
  return db_run (store, error,
                 "INSERT OR IGNORE INTO symptoms (id, is_failure, test, sample) VALUES (?, ?, ?, ?)",
                 DB_INT (symptom->id), DB_INT (symptom->is_failure), DB_TEXT (symptom->test),
                 DB_TEXT (symptom->sample))
         && db_run (store, error,
                    "INSERT INTO occurrences (run, symptom, is_failure, failure, console, aside, line, time, "
                    "repeats,"
                    " file, text) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                    " ON CONFLICT DO UPDATE SET aside = excluded.aside, repeats = excluded.repeats",
                    DB_INT (run), DB_INT (symptom->id), DB_INT (symptom->is_failure),
                    DB_INT_OR_NULL (occurrence->failure), DB_INT (occurrence->console),
                    DB_INT (occurrence->aside), DB_INT (occurrence->line), DB_INT (occurrence->time),
                    DB_INT (occurrence->repeats), DB_TEXT (occurrence->file), DB_TEXT (occurrence->text));
}

gboolean
store_occurrences_put (Store *store, RunId run, GPtrArray *occurrences, const GArray *surplus_keys,
                       GError **error)
{
  if (!db_run (store, error, "INSERT OR REPLACE INTO unsettled_runs SELECT id, 0 FROM runs WHERE id = ?",
               DB_INT (run)))
    return FALSE;
  if (db_changes (store) == 0)
    return TRUE;

  /* Those of an earlier reading go last, so that the symptoms which stay keep their decisions. */
  if (!db_run (store, error, "UPDATE occurrences SET repeats = 0 WHERE run = ?", DB_INT (run)))
    return FALSE;
  gboolean was_read = db_changes (store) > 0;
  if (!db_run (store, error, "DELETE FROM surplus_lines WHERE run = ?", DB_INT (run)))
    return FALSE;
  for (guint i = 0; i < occurrences->len; i++)
    if (!add_occurrence (store, run, occurrences->pdata[i], error))
      return FALSE;
  if (surplus_keys->len > 0
      && !db_run (store, error, "INSERT INTO surplus_lines VALUES (?, ?)", DB_INT (run),
                  DB_BLOB (surplus_keys->data, surplus_keys->len * sizeof (guint32))))
    return FALSE;
  return !was_read
         || db_run (store, error, "DELETE FROM occurrences WHERE run = ? AND repeats = 0", DB_INT (run));
}

GArray *
store_unread_runs (Store *store, int limit, GError **error)
{
  return db_get_ints (store, error, "SELECT run FROM unread_runs ORDER BY run LIMIT ?", DB_INT (limit));
}

gboolean
store_runs_reread (Store *store, const GArray *runs, GError **error)
{
  for (guint i = 0; i < runs->len; i++)
    if (!db_run (store, error, "INSERT OR IGNORE INTO unread_runs SELECT id FROM runs WHERE id = ?",
                 DB_INT (g_array_index (runs, RunId, i))))
      return FALSE;
  return TRUE;
}

gboolean
store_unread_done (Store *store, RunId last, GError **error)
{
  return db_run (store, error, "DELETE FROM unread_runs WHERE run <= ?", DB_INT (last));
}

static gboolean
walk_keys (Store *store, const char *sql, KeysFunc func, gpointer data, GError **error)
{
  g_autoptr (Query) query = db_query (store, sql);
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (guint32));
  while (db_next (query))
    {
      gsize size = 0;
      gconstpointer bytes = db_blob (query, 1, &size);
      g_array_append_vals (g_array_set_size (keys, 0), bytes, size / sizeof (guint32));
      func (db_int (query, 0), (const guint32 *)keys->data, keys->len, data);
    }
  return db_finish (query, error);
}

gboolean
store_symptom_keys_walk (Store *store, KeysFunc func, gpointer data, GError **error)
{
  return walk_keys (store, "SELECT id, keys FROM symptoms WHERE decided", func, data, error);
}

gboolean
store_surplus_keys_walk (Store *store, KeysFunc func, gpointer data, GError **error)
{
  return walk_keys (store, "SELECT run, keys FROM surplus_lines", func, data, error);
}

gboolean
store_run_count_failures (Store *store, RunId run, gint64 *out_count, GError **error)
{
  return db_get_int (store, out_count, error,
                     "SELECT count (*) FROM occurrences WHERE run = ? AND is_failure", DB_INT (run));
}

static gpointer
read_occurrence (Query *row)
{
  Symptom symptom = {
    .id = db_int (row, 0),
    .is_failure = db_int (row, 1) != 0,
    .test = g_strdup (db_text (row, 2)),
    .sample = g_strdup (db_text (row, 3)),
    .headline = g_strdup (db_text (row, 4)),
    .main_number = db_int (row, 5),
    .root = db_int (row, 6),
    .test_key = db_int (row, 7),
    .vague = db_int (row, 8) != 0,
    .cluster = g_strdup (db_text (row, 9)),
    .per_job = db_int (row, 10) != 0,
  };
  Occurrence occurrence = {
    .symptom = symptom,
    .failure = db_int (row, 11),
    .bug = db_int (row, 12),
    .console = db_int (row, 13) != 0,
    .aside = db_int (row, 14) != 0,
    .file = g_strdup (db_text (row, 15)),
    .line = db_int (row, 16),
    .time = db_int (row, 17),
    .repeats = db_int (row, 18),
    .text = g_strdup (db_text (row, 19)),
  };
  return g_memdup2 (&occurrence, sizeof occurrence);
}

#define OCCURRENCES_WHERE(condition)                                                                         \
  "SELECT y.id, y.is_failure, y.test, y.sample, y.headline, y.main_number, y.root, y.test_key, y.vague, "    \
  "y.cluster,"                                                                                               \
  " y.per_job, o.failure, o.bug, o.console, o.aside, o.file, o.line, o.time, o.repeats, o.text"              \
  " FROM occurrences o JOIN symptoms y ON y.id = o.symptom WHERE o.run = ? AND y.headline IS NOT NULL "      \
  "AND " condition                                                                                           \
  " ORDER BY NOT o.is_failure, o.failure IS NULL, o.failure, o.time = 0, o.time, o.file, o.line"

GPtrArray *
store_occurrences_list (Store *store, RunId run, OccurrenceKind kind, GError **error)
{
  static const char *const sql[] = {
    [OCCURRENCES_LINKABLE] = OCCURRENCES_WHERE (
        "(y.per_job OR EXISTS (SELECT 1 FROM candidates WHERE symptom = y.id AND linked))"),
    [OCCURRENCES_FAILURES] = OCCURRENCES_WHERE ("o.is_failure"),
  };
  return db_collect (db_query (store, sql[kind], DB_INT (run)), read_occurrence,
                     (GDestroyNotify)occurrence_free, error);
}

#define EARLIER_RUN(condition)                                                                               \
  " SELECT * FROM (SELECT r.id FROM runs r WHERE r.finished < (SELECT finished FROM this)" condition         \
  "   AND r.kind IS NOT 'presubmit' AND (r.result = 'success' OR EXISTS (SELECT 1 FROM occurrences o"        \
  "     CROSS JOIN symptoms y ON y.id = o.symptom WHERE o.run = r.id AND y.test IS NOT NULL))"               \
  "   ORDER BY r.finished DESC LIMIT 1)"

GArray *
store_runs_just_before (Store *store, RunId run, GError **error)
{
  return db_get_ints (store, error,
                      "WITH this AS (SELECT job, finished FROM runs WHERE id = ?)" EARLIER_RUN (
                          " AND r.job = (SELECT job FROM this)") " UNION" EARLIER_RUN (""),
                      DB_INT (run));
}

gboolean
store_symptom_first_on_main (Store *store, const Symptom *symptom, gint64 *out_time, GError **error)
{
  *out_time = 0;
  return db_get_int (store, out_time, error,
                     "SELECT coalesce (min (r.finished), 0) FROM symptoms this CROSS JOIN symptoms y"
                     " CROSS JOIN occurrences o ON o.symptom = y.id"
                     " CROSS JOIN runs r ON r.id = o.run WHERE this.id = ? AND y.is_failure"
                     " AND y.main_line = this.main_line AND y.headline = this.headline"
                     " AND y.test_key = this.test_key AND r.kind <> 'presubmit'",
                     DB_INT (symptom->id));
}
