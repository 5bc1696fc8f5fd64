/* Founding, finding and merging clusters. */
#include "bot/ports/store_settle.h"
#include "db/rows.h"
#include "db/subject_sql.h"

/* A key that more clusters have says little about any of them. */
#define MAX_CLUSTERS_PER_KEY 64

/* A cause is compared with the equal ones first, and then those of the largest clusters. */
#define MAX_CAUSES 50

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

#define COUNTED_COLUMNS "SELECT c.id, " DESCRIPTION ", s.runs, 0, 0, 0"
#define COUNTED_FROM                                                                                         \
  " FROM clusters c CROSS JOIN subjects s ON s.bug = 0 AND s.cluster = c.id AND c.merged_into IS NULL"

gboolean
store_cluster_set_cause (Store *store, const char *id, SymptomId cause, GError **error)
{
  return db_run (store, error, "UPDATE clusters SET cause = ?2 WHERE id = ?1 AND cause IS NOT ?2",
                 DB_TEXT (id), DB_INT_OR_NULL (cause));
}

static gpointer
read_cluster_with_cause (Query *row)
{
  Cluster *cluster = db_read_cluster (row);
  cluster->cause = g_strdup (db_text (row, 12));
  return cluster;
}

GPtrArray *
store_clusters_with_causes (Store *store, const char *id, SymptomId cause, GError **error)
{
  Query *query = db_query (
      store,
      COUNTED_COLUMNS
      ", y.headline" COUNTED_FROM " CROSS JOIN symptoms y ON y.id = c.cause"
      " WHERE c.cause IS NOT NULL AND c.id <> ?1"
      " ORDER BY y.root = (SELECT root FROM symptoms WHERE id = ?2) DESC, s.runs DESC, c.id LIMIT ?3",
      DB_TEXT (id), DB_INT (cause), DB_INT (MAX_CAUSES));
  return db_collect (query, read_cluster_with_cause, (GDestroyNotify)cluster_free, error);
}

GPtrArray *
store_clusters_begun_with (Store *store, const Cluster *cluster, gint64 within, int min_runs, GError **error)
{
  return collect_clusters (
      db_query (store,
                "WITH jobs AS MATERIALIZED (SELECT job FROM (SELECT DISTINCT r.job FROM cluster_runs l"
                "    CROSS JOIN runs r ON r.id = l.run WHERE l.cluster = ?1) struck"
                "  WHERE EXISTS (SELECT 1 FROM runs WHERE job = struck.job AND finished < ?3 - 2 * ?4))"
                " " COUNTED_COLUMNS COUNTED_FROM
                " WHERE c.test = ?2 AND c.id <> ?1 AND c.mark IS NULL AND s.runs >= ?6"
                " AND (c.cause IS NULL OR (SELECT cause FROM clusters WHERE id = ?1) IS NULL)"
                " AND (SELECT abs (min (r.finished) - ?3) <= ?4 AND max (r.job IN jobs) FROM cluster_runs l"
                "   CROSS JOIN runs r ON r.id = l.run WHERE l.cluster = c.id)"
                " ORDER BY s.runs DESC, c.id LIMIT ?5",
                DB_TEXT (cluster->id), DB_TEXT (cluster->test), DB_INT (cluster->first_seen), DB_INT (within),
                DB_INT (MAX_CLUSTERS_PER_KEY), DB_INT (min_runs)),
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
  return collect_clusters (db_query (store, COUNTED_COLUMNS COUNTED_FROM " WHERE c.id = ?", DB_TEXT (other)),
                           error);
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
