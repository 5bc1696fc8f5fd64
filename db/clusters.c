/* Founding, finding and merging clusters. */
#include "bot/ports/store_settle.h"
#include "db/rows.h"
#include "db/subject_sql.h"

/* A key that more clusters have says little about any of them. */
#define MAX_CLUSTERS_PER_KEY 64

/* A cause is judged by this many runs, and must be in this share of them. */
#define CAUSE_RUNS 20
#define CAUSE_SHARE 0.8

#define DESCRIPTION "c.title, c.signature, c.sample, c.test, c.mark, c.marked_by, c.mark_reason"

gpointer
db_read_cluster (Query *row)
{
  Cluster cluster = {
    .id = g_strdup (db_text (row, 0)),
    .title = g_strdup (db_text (row, 1)),
    .signature = g_strdup (db_text (row, 2)),
    .sample = g_strdup (db_text (row, 3)),
    .test = g_strdup (db_text (row, 4)),
    .mark = g_strdup (db_text (row, 5)),
    .marked_by = g_strdup (db_text (row, 6)),
    .mark_reason = g_strdup (db_text (row, 7)),
    .runs = db_int (row, 8),
    .jobs = db_int (row, 9),
    .first_seen = db_int (row, 10),
    .last_seen = db_int (row, 11),
  };
  return g_memdup2 (&cluster, sizeof cluster);
}

static GPtrArray *
collect_clusters (Query *query, GError **error)
{
  return db_collect (query, db_read_cluster, (GDestroyNotify)cluster_free, error);
}

GPtrArray *
store_clusters_by_key (Store *store, gint64 key, GError **error)
{
  return collect_clusters (db_query (store,
                                     "SELECT coalesce (c.merged_into, c.id), " DESCRIPTION ", 0, 0, 0, 0"
                                     " FROM cluster_keys k JOIN clusters c ON c.id = k.cluster"
                                     " WHERE k.key = ? LIMIT ?",
                                     DB_INT (key), DB_INT (MAX_CLUSTERS_PER_KEY)),
                           error);
}

GPtrArray *
store_clusters_all (Store *store, GError **error)
{
  return collect_clusters (db_query (store, "SELECT c.id, " DESCRIPTION ", 0, 0, 0, 0 FROM clusters c"),
                           error);
}

gboolean
store_cluster_exists (Store *store, const char *id, gboolean *out_exists, GError **error)
{
  gint64 found = 0;
  gboolean done = db_get_int (store, &found, error, "SELECT 1 FROM clusters WHERE id = ?", DB_TEXT (id));
  *out_exists = found != 0;
  return done;
}

gboolean
store_cluster_put (Store *store, const Cluster *cluster, GArray *keys, GError **error)
{
  if (!db_run (store, error,
               "INSERT INTO clusters (id, title, signature, sample, test) VALUES (?, ?, ?, ?, ?)"
               " ON CONFLICT DO UPDATE SET signature = excluded.signature",
               DB_TEXT (cluster->id), DB_TEXT (cluster->title), DB_TEXT (cluster->signature),
               DB_TEXT (cluster->sample), DB_TEXT (cluster->test)))
    return FALSE;

  for (guint i = 0; i < keys->len; i++)
    if (!db_run (store, error, "INSERT OR IGNORE INTO cluster_keys VALUES (?, ?)",
                 DB_INT (g_array_index (keys, gint64, i)), DB_TEXT (cluster->id)))
      return FALSE;
  return TRUE;
}

gboolean
store_cluster_mark (Store *store, const char *id, const char *mark, const char *actor, const char *reason,
                    GError **error)
{
  return db_run (store, error,
                 "UPDATE clusters SET mark = ?2, marked_by = ?3, mark_reason = ?4 WHERE id = ?1",
                 DB_TEXT (id), DB_TEXT (mark), DB_TEXT (actor), DB_TEXT (reason))
         && db_script (store, "UPDATE link_revision SET revision = revision + 1", error)
         && db_run (store, error,
                    "UPDATE subjects SET revision = (SELECT revision FROM link_revision)"
                    " WHERE bug = 0 AND cluster = ?",
                    DB_TEXT (id));
}

gboolean
store_symptom_set_cluster (Store *store, SymptomId symptom, const char *cluster, GError **error)
{
  return db_run (store, error, "UPDATE symptoms SET cluster = ? WHERE id = ?", DB_TEXT (cluster),
                 DB_INT (symptom));
}

/* A cause comes from a log other than the console, and only where passing runs showed what is routine. */
static gboolean
find_cause (Store *store, const char *id, LineHash *out_root, char **out_cause, GError **error)
{
  g_autoptr (Query) query = db_query (
      store,
      "WITH alone AS MATERIALIZED (SELECT r.id, r.started FROM cluster_runs l CROSS JOIN runs r ON r.id = "
      "l.run"
      "    WHERE l.cluster = ?1 AND NOT EXISTS (SELECT 1 FROM links WHERE run = l.run)"
      "    AND NOT EXISTS (SELECT 1 FROM cluster_runs WHERE run = l.run AND cluster <> ?1)"
      "    AND EXISTS (SELECT 1 FROM runs WHERE job = r.job AND result = 'success' AND has_logs)"
      "    ORDER BY l.run DESC LIMIT ?2)"
      " SELECT y.root, y.headline FROM alone CROSS JOIN findings f ON f.run = alone.id"
      " JOIN symptoms y ON y.id = f.symptom WHERE f.failure IS NULL AND NOT f.console AND y.root IS NOT NULL"
      " GROUP BY y.root HAVING count (DISTINCT f.run) >= ?3 * (SELECT count (*) FROM alone)"
      " ORDER BY avg (nullif (f.time, 0) - alone.started) NULLS LAST, y.root LIMIT 1",
      DB_TEXT (id), DB_INT (CAUSE_RUNS), DB_REAL (CAUSE_SHARE));
  if (db_next (query))
    {
      *out_root = db_int (query, 0);
      *out_cause = g_strdup (db_text (query, 1));
    }
  return db_finish (query, error);
}

#define COUNTED_CLUSTERS                                                                                     \
  "SELECT c.id, " DESCRIPTION ", s.runs, 0, 0, 0 FROM clusters c"                                            \
  " CROSS JOIN subjects s ON s.bug = 0 AND s.cluster = c.id WHERE c.merged_into IS NULL"

GPtrArray *
store_cluster_find_cause (Store *store, const char *id, char **out_cause, GError **error)
{
  LineHash root = 0;
  if (!find_cause (store, id, &root, out_cause, error)
      || !db_run (store, error, "UPDATE clusters SET cause = ?2 WHERE id = ?1 AND cause IS NOT ?2",
                  DB_TEXT (id), DB_INT_OR_NULL (root)))
    return NULL;
  return collect_clusters (
      db_query (store, COUNTED_CLUSTERS " AND c.cause = ? AND c.id <> ? ORDER BY s.runs DESC, c.id",
                DB_INT (root), DB_TEXT (id)),
      error);
}

GPtrArray *
store_cluster_companion (Store *store, const char *id, gint64 *out_shared, GError **error)
{
  g_autoptr (Query) query =
      db_query (store,
                "SELECT o.cluster, count (*) FROM cluster_runs l CROSS JOIN cluster_runs o"
                " ON o.run = l.run WHERE l.cluster = ?1 AND o.cluster <> ?1"
                " GROUP BY o.cluster ORDER BY 2 DESC, 1 LIMIT 1",
                DB_TEXT (id));
  gboolean found = db_next (query);
  g_autofree char *other = found ? g_strdup (db_text (query, 0)) : NULL;
  *out_shared = found ? db_int (query, 1) : 0;
  if (!db_finish (query, error))
    return NULL;
  return collect_clusters (db_query (store, COUNTED_CLUSTERS " AND c.id = ?", DB_TEXT (other)), error);
}

gboolean
store_cluster_merge (Store *store, const char *from, const char *into, const char *title, GError **error)
{
  return db_run (store, error, "UPDATE clusters SET merged_into = ?2 WHERE id = ?1 OR merged_into = ?1",
                 DB_TEXT (from), DB_TEXT (into))
         && db_run (store, error, "UPDATE clusters SET title = coalesce (?, title) WHERE id = ?",
                    DB_TEXT (title), DB_TEXT (into))
         && db_run (store, error, "UPDATE symptoms SET cluster = ?2 WHERE cluster = ?1", DB_TEXT (from),
                    DB_TEXT (into))
         && db_run (store, error,
                    "INSERT OR IGNORE INTO unsettled_runs SELECT run, 1 FROM cluster_runs WHERE cluster = ?1"
                    " UNION SELECT run, 1 FROM links WHERE origin <> 'text' AND cluster = ?1",
                    DB_TEXT (from));
}
