/* What people said with `link` and `unlink`. */
#include "bot/ports/store_symptoms.h"
#include "db/rows.h"

gboolean
store_correction_add (Store *store, const Correction *correction, GError **error)
{
  return db_run (store, error, "INSERT INTO corrections VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 DB_INT (correction->bug), DB_INT (correction->linked), DB_TEXT (correction->job),
                 DB_TEXT (correction->build), DB_TEXT (correction->cluster), DB_TEXT (correction->test),
                 DB_TEXT (correction->phrase), DB_TEXT (correction->actor), DB_INT (correction->time))
         && db_run (
             store, error,
             "INSERT OR REPLACE INTO unsettled_runs SELECT id, 0 FROM runs WHERE job = ?1 AND build = ?2"
             " UNION SELECT run, 0 FROM subject_runs WHERE subject = ?3"
             " UNION SELECT run, 0 FROM subject_runs WHERE origin <> 'text' AND via_cluster = ?3"
             " UNION SELECT run, 0 FROM rule_hits WHERE bug = ?4"
             " UNION SELECT run, 0 FROM links WHERE bug = ?4 AND origin <> 'text'",
             DB_TEXT (correction->job), DB_TEXT (correction->build), DB_TEXT (correction->cluster),
             DB_INT (correction->bug));
}

static gpointer
read_correction (Query *row)
{
  Correction correction = {
    .id = db_int (row, 0),
    .bug = db_int (row, 1),
    .linked = db_int (row, 2) != 0,
    .job = g_strdup (db_text (row, 3)),
    .build = g_strdup (db_text (row, 4)),
    .cluster = g_strdup (db_text (row, 5)),
    .test = g_strdup (db_text (row, 6)),
    .phrase = g_strdup (db_text (row, 7)),
    .actor = g_strdup (db_text (row, 8)),
    .time = db_int (row, 9),
  };
  return g_memdup2 (&correction, sizeof correction);
}

GPtrArray *
store_corrections_list (Store *store, GError **error)
{
  Query *query =
      db_query (store, "SELECT v.id, v.bug, v.linked, v.job, v.build,"
                       " coalesce (c.merged_into, v.cluster), v.test, v.phrase, v.actor, v.time"
                       " FROM corrections v LEFT JOIN clusters c ON c.id = v.cluster ORDER BY v.id DESC");
  return db_collect (query, read_correction, (GDestroyNotify)correction_free, error);
}

gboolean
store_corrections_last_id (Store *store, gint64 *out_id, GError **error)
{
  return db_get_int (store, out_id, error, "SELECT max (id) FROM corrections");
}
