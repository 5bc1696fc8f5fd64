/* What people said with `link` and `unlink`. */
#include "bot/ports/store_symptoms.h"
#include "db/rows.h"

gboolean
store_verdict_add (Store *store, const Verdict *verdict, GError **error)
{
  return db_run (store, error, "INSERT INTO verdicts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 DB_INT (verdict->bug), DB_INT (verdict->linked), DB_TEXT (verdict->job),
                 DB_TEXT (verdict->build), DB_TEXT (verdict->cluster), DB_TEXT (verdict->test),
                 DB_TEXT (verdict->phrase), DB_TEXT (verdict->actor), DB_INT (verdict->time))
         && db_run (
             store, error,
             "INSERT OR REPLACE INTO unsettled_runs SELECT id, 0 FROM runs WHERE job = ?1 AND build = ?2"
             " UNION SELECT run, 0 FROM cluster_runs WHERE cluster = ?3"
             " UNION SELECT run, 0 FROM links WHERE origin <> 'text' AND cluster = ?3"
             " UNION SELECT run, 0 FROM rule_hits WHERE bug = ?4"
             " UNION SELECT run, 0 FROM links WHERE bug = ?4 AND origin <> 'text'",
             DB_TEXT (verdict->job), DB_TEXT (verdict->build), DB_TEXT (verdict->cluster),
             DB_INT (verdict->bug));
}

static gpointer
read_verdict (Query *row)
{
  Verdict verdict = {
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
  return g_memdup2 (&verdict, sizeof verdict);
}

GPtrArray *
store_verdicts_list (Store *store, GError **error)
{
  Query *query =
      db_query (store, "SELECT v.id, v.bug, v.linked, v.job, v.build,"
                       " coalesce (c.merged_into, v.cluster), v.test, v.phrase, v.actor, v.time"
                       " FROM verdicts v LEFT JOIN clusters c ON c.id = v.cluster ORDER BY v.id DESC");
  return db_collect (query, read_verdict, (GDestroyNotify)verdict_free, error);
}

gboolean
store_verdicts_last_id (Store *store, gint64 *out_id, GError **error)
{
  return db_get_int (store, out_id, error, "SELECT max (id) FROM verdicts");
}
