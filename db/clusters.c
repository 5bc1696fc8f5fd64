/* Founding and finding clusters. */
#include "bot/ports/store_clusters.h"
#include "db/rows.h"
#include "db/subject_sql.h"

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

static gpointer
read_id (Query *row)
{
  return g_strdup (db_text (row, 0));
}

GPtrArray *
store_clusters_by_key (Store *store, gint64 key, guint limit, GError **error)
{
  Query *query = db_query (store, "SELECT cluster FROM cluster_keys WHERE key = ? LIMIT ?", DB_INT (key),
                           DB_INT (limit + 1));
  GPtrArray *ids = db_collect (query, read_id, g_free, error);
  if (ids != NULL && ids->len > limit)
    g_ptr_array_set_size (ids, 0);
  return ids;
}

#define ROW_COLUMNS                                                                                          \
  "SELECT c.id, " CLUSTER_DESCRIPTION ", 0, 0, 0, 0, c.exemplar, c.template, c.merge_reason, c.apart"

static gpointer
read_row (Query *row)
{
  Cluster *cluster = db_read_cluster (row);
  cluster->exemplar = g_strdup (db_text (row, 12));
  cluster->template = g_strdup (db_text (row, 13));
  cluster->merge_reason = g_strdup (db_text (row, 14));
  cluster->apart = g_strdup (db_text (row, 15));
  return cluster;
}

gboolean
store_cluster_row (Store *store, const char *id, Cluster **out_cluster, GError **error)
{
  g_autoptr (Query) query = db_query (store, ROW_COLUMNS " FROM clusters c WHERE id = ?", DB_TEXT (id));
  *out_cluster = db_next (query) ? read_row (query) : NULL;
  return db_finish (query, error);
}

char *
store_cluster_root (Store *store, const char *id, GError **error)
{
  g_autoptr (Query) query = db_query (
      store, "SELECT coalesce ((SELECT merged_into FROM clusters WHERE id = ?1), ?1)", DB_TEXT (id));
  g_autofree char *root = db_next (query) ? read_id (query) : NULL;
  return db_finish (query, error) ? g_steal_pointer (&root) : NULL;
}

GPtrArray *
store_cluster_members (Store *store, const char *id, GError **error)
{
  Query *query =
      db_query (store, ROW_COLUMNS " FROM clusters c WHERE merged_into = ? ORDER BY id", DB_TEXT (id));
  return db_collect (query, read_row, (GDestroyNotify)cluster_free, error);
}

gboolean
store_cluster_describe (Store *store, const Cluster *cluster, GError **error)
{
  return db_run (store, error,
                 "UPDATE clusters SET title = ?2, signature = ?3, sample = ?4, test = ?5 WHERE id = ?1",
                 DB_TEXT (cluster->id), DB_TEXT (cluster->title), DB_TEXT (cluster->signature),
                 DB_TEXT (cluster->sample), DB_TEXT (cluster->test));
}

gboolean
store_cluster_add (Store *store, const Cluster *cluster, GArray *keys, GError **error)
{
  if (!db_run (store, error,
               "INSERT INTO clusters (id, title, signature, sample, test, exemplar, template) VALUES (?, ?, "
               "?, ?, ?, ?, ?)",
               DB_TEXT (cluster->id), DB_TEXT (cluster->title), DB_TEXT (cluster->signature),
               DB_TEXT (cluster->sample), DB_TEXT (cluster->test), DB_TEXT (cluster->exemplar),
               DB_TEXT (cluster->template)))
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
                    " WHERE key = ?",
                    DB_TEXT (id));
}

gboolean
store_symptom_set_cluster (Store *store, SymptomId symptom, const char *cluster, GError **error)
{
  return db_run (store, error, "UPDATE symptoms SET cluster = ? WHERE id = ?", DB_TEXT (cluster),
                 DB_INT (symptom));
}
