/* Merging and parting clusters. */
#include "bot/ports/store_clusters.h"
#include "db/rows.h"
#include "db/subject_sql.h"

static GPtrArray *
collect_clusters (Query *query, GError **error)
{
  return db_collect (query, db_read_cluster, (GDestroyNotify)cluster_free, error);
}

#define COUNTED_COLUMNS "SELECT c.id, " CLUSTER_DESCRIPTION ", s.runs, 0, 0, 0"
#define COUNTED_FROM " FROM clusters c CROSS JOIN subjects s ON s.key = c.id AND c.merged_into IS NULL"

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
store_clusters_with_causes (Store *store, const char *id, SymptomId cause, int limit, GError **error)
{
  Query *query = db_query (
      store,
      COUNTED_COLUMNS
      ", y.headline" COUNTED_FROM " CROSS JOIN symptoms y ON y.id = c.cause"
      " WHERE c.cause IS NOT NULL AND c.id <> ?1"
      " ORDER BY y.root = (SELECT root FROM symptoms WHERE id = ?2) DESC, s.runs DESC, c.id LIMIT ?3",
      DB_TEXT (id), DB_INT (cause), DB_INT (limit));
  return db_collect (query, read_cluster_with_cause, (GDestroyNotify)cluster_free, error);
}

GPtrArray *
store_clusters_begun_with (Store *store, const Cluster *cluster, const TwinTerms *terms, GError **error)
{
  return collect_clusters (
      db_query (store,
                "WITH jobs AS MATERIALIZED (SELECT job FROM (SELECT DISTINCT r.job FROM subject_runs l"
                "    CROSS JOIN runs r ON r.id = l.run WHERE l.subject = ?1) struck"
                "  WHERE EXISTS (SELECT 1 FROM runs WHERE job = struck.job AND finished < ?3 - ?7))"
                " " COUNTED_COLUMNS COUNTED_FROM
                " WHERE c.test = ?2 AND c.id <> ?1 AND c.mark IS NULL AND s.runs >= ?6"
                " AND (c.cause IS NULL OR (SELECT cause FROM clusters WHERE id = ?1) IS NULL)"
                " AND (SELECT abs (min (r.finished) - ?3) <= ?4 AND max (r.job IN jobs) FROM subject_runs l"
                "   CROSS JOIN runs r ON r.id = l.run WHERE l.subject = c.id)"
                " ORDER BY s.runs DESC, c.id LIMIT ?5",
                DB_TEXT (cluster->id), DB_TEXT (cluster->test), DB_INT (cluster->first_seen),
                DB_INT (terms->within), DB_INT (terms->limit), DB_INT (terms->min_runs),
                DB_INT (terms->quiet)),
      error);
}

GPtrArray *
store_cluster_companion (Store *store, const char *id, gint64 *out_shared, GError **error)
{
  g_autoptr (Query) query =
      db_query (store,
                "SELECT o.subject, count (*) FROM subject_runs l CROSS JOIN subject_runs o"
                " ON o.run = l.run WHERE l.subject = ?1 AND o.bug IS NULL AND o.subject <> ?1"
                " GROUP BY o.subject ORDER BY 2 DESC, 1 LIMIT 1",
                DB_TEXT (id));
  gboolean found = db_next (query);
  g_autofree char *other = found ? g_strdup (db_text (query, 0)) : NULL;
  *out_shared = found ? db_int (query, 1) : 0;
  if (!db_finish (query, error))
    return NULL;
  return collect_clusters (db_query (store, COUNTED_COLUMNS COUNTED_FROM " WHERE c.id = ?", DB_TEXT (other)),
                           error);
}

GPtrArray *
store_template_clusters (Store *store, const char *template, GError **error)
{
  return collect_clusters (
      db_query (
          store,
          COUNTED_COLUMNS COUNTED_FROM
          " WHERE s.runs > 0 AND c.id IN"
          " (SELECT coalesce (merged_into, id) FROM clusters WHERE template = ?) ORDER BY s.runs DESC, c.id",
          DB_TEXT (template)),
      error);
}

GArray *
store_template_history (Store *store, const char *template, int runs, GError **error)
{
  g_autoptr (Query) query = db_query (
      store,
      "SELECT test_key, cause FROM (SELECT r.finished, r.id, y.test_key, min (y.cause_values) AS cause"
      "   FROM clusters c CROSS JOIN symptoms y ON y.cluster = c.id CROSS JOIN occurrences o ON o.symptom = "
      "y.id"
      "   CROSS JOIN runs r ON r.id = o.run WHERE c.template = ?"
      "   GROUP BY r.id ORDER BY 1 DESC, 2 DESC LIMIT ?)"
      " ORDER BY finished, id",
      DB_TEXT (template), DB_INT (runs));
  g_autoptr (GArray) history = g_array_new (FALSE, FALSE, sizeof (RunValues));
  while (db_next (query))
    g_array_append_vals (history, &(RunValues){ db_int (query, 0), db_int (query, 1) }, 1);
  return db_finish (query, error) ? g_steal_pointer (&history) : NULL;
}

/* The cluster ?1 and all that have joined it. */
#define BRANCH                                                                                               \
  "WITH RECURSIVE branch (id) AS (SELECT ?1 UNION SELECT c.id FROM branch b JOIN clusters c ON "             \
  "c.merged_with = b.id)"

gboolean
store_merge_counts (Store *store, const char *member, MergeCounts *out_counts, GError **error)
{
  g_autoptr (Query) query = db_query (
      store,
      BRANCH ", whole AS MATERIALIZED (SELECT * FROM clusters WHERE id = (SELECT merged_into FROM clusters "
             "WHERE id = ?1)),"
             " struck AS MATERIALIZED (SELECT r.id, r.finished, r.has_logs, max (c.id IN branch) AS own, max "
             "(c.id NOT IN branch) AS rest"
             "   FROM (SELECT id FROM whole UNION ALL SELECT id FROM clusters WHERE merged_into = (SELECT id "
             "FROM whole)) c"
             "   CROSS JOIN symptoms y ON y.cluster = c.id CROSS JOIN occurrences o ON o.symptom = y.id"
             "   CROSS JOIN runs r ON r.id = o.run WHERE o.bug IS NULL GROUP BY r.id)"
             " SELECT total (own), total (rest), total (own AND rest), total (own AND has_logs),"
             "   total (own AND EXISTS (SELECT 1 FROM occurrences o CROSS JOIN symptoms y ON y.id = "
             "o.symptom WHERE o.run = struck.id"
             "     AND NOT o.is_failure AND NOT o.console AND y.root IS NOT NULL)),"
             "   total (rest AND finished > (SELECT max (finished) FROM struck WHERE own)),"
             "   total (own AND finished > (SELECT max (finished) FROM struck WHERE rest)) FROM struck",
      DB_TEXT (member));
  if (db_next (query))
    *out_counts = (MergeCounts){ db_int (query, 0), db_int (query, 1), db_int (query, 2), db_int (query, 3),
                                 db_int (query, 4), db_int (query, 5), db_int (query, 6) };
  return db_finish (query, error);
}

gboolean
store_cluster_merge (Store *store, const char *from, const char *into, const char *reason, GError **error)
{
  return db_run (
             store, error,
             "WITH whole AS MATERIALIZED (SELECT coalesce (merged_into, id) AS id FROM clusters WHERE id = ?)"
             " INSERT OR IGNORE INTO unsettled_runs SELECT run, 1 FROM subject_runs WHERE subject IN whole"
             " UNION SELECT run, 1 FROM subject_runs WHERE origin <> 'text' AND via_cluster IN whole",
             DB_TEXT (from))
         && db_run (store, error, "UPDATE clusters SET merged_with = ?2, merge_reason = ?3 WHERE id = ?1",
                    DB_TEXT (from), DB_TEXT (into), DB_TEXT (reason))
         && db_run (store, error,
                    BRANCH
                    " UPDATE clusters SET merged_into = nullif (coalesce (?2, ?1), id) WHERE id IN branch",
                    DB_TEXT (from), DB_TEXT (into));
}

gboolean
store_cluster_set_apart (Store *store, const char *id, const char *group, GError **error)
{
  return db_run (store, error, "UPDATE clusters SET apart = ?2 WHERE id = ?1", DB_TEXT (id), DB_TEXT (group));
}

static gpointer
read_id (Query *row)
{
  return g_strdup (db_text (row, 0));
}

GPtrArray *
store_former_clusters (Store *store, GError **error)
{
  Query *query = db_query (
      store, "SELECT c.id FROM former_places f JOIN clusters c ON c.id = f.cluster WHERE NOT f.is_placed"
             " GROUP BY c.id ORDER BY c.mark IS NULL AND c.id NOT IN"
             "   (SELECT cluster FROM corrections WHERE cluster IS NOT NULL), count (*) DESC, c.id");
  return db_collect (query, read_id, g_free, error);
}

GPtrArray *
store_cluster_heirs (Store *store, const char *former, GError **error)
{
  /* A failure that had no test, or whose test has given way to a cause in the log, may be any of its run's.
   */
  return collect_clusters (
      db_query (store,
                "WITH heirs AS (SELECT coalesce (y.cluster, l.cluster) AS id, f.run FROM former_places f"
                "   LEFT JOIN occurrences o ON o.run = f.run AND o.is_failure"
                "   LEFT JOIN symptoms y ON y.id = o.symptom LEFT JOIN subject_runs l ON l.run = f.run"
                "     AND l.bug IS NULL AND y.cluster IS NULL"
                "   WHERE f.cluster = ?1 AND (y.test IS f.test OR o.failure IS NULL) AND o.bug IS NULL)"
                " SELECT c.id, " CLUSTER_DESCRIPTION
                ", count (DISTINCT run), 0, 0, 0 FROM heirs JOIN clusters leaf USING (id)"
                " JOIN clusters c ON c.id = coalesce (leaf.merged_into, leaf.id) WHERE c.id <> ?1"
                " GROUP BY c.id ORDER BY 9 DESC, 1",
                DB_TEXT (former)),
      error);
}

gboolean
store_former_cluster_done (Store *store, const char *former, GError **error)
{
  return db_run (store, error, "UPDATE former_places SET is_placed = 1 WHERE cluster = ?", DB_TEXT (former));
}

gboolean
store_cluster_is_corrected (Store *store, const char *id, gboolean *out_corrected, GError **error)
{
  gint64 found = 0;
  gboolean done = db_get_int (store, &found, error,
                              "SELECT 1 FROM corrections k JOIN clusters c ON c.id = k.cluster WHERE "
                              "coalesce (c.merged_into, c.id) = ?",
                              DB_TEXT (id));
  *out_corrected = found != 0;
  return done;
}
