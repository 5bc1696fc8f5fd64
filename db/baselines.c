/* Baselines and scaffolding, and forgetting what was derived. */
#include "bot/ports/store_baselines.h"

#include "bot/model/run_rule.h"
#include "db/frame.h"
#include "db/rows.h"

#include <string.h>

static gpointer
read_text (Query *row)
{
  return g_strdup (db_text (row, 0));
}

GPtrArray *
store_jobs_with_new_runs (Store *store, RunId after, RunId *out_last, GError **error)
{
  if (!db_get_int (store, out_last, error, "SELECT max (id) FROM runs"))
    return NULL;
  Query *query = db_query (store, "SELECT DISTINCT +job FROM runs WHERE id > ? AND id <= ?", DB_INT (after),
                           DB_INT (*out_last));
  return db_collect (query, read_text, g_free, error);
}

GArray *
store_passing_sample (Store *store, const char *job, int limit, GError **error)
{
  if (*job == '\0')
    return db_get_ints (
        store, error,
        "SELECT id FROM runs INDEXED BY runs_by_finish WHERE result = 'success' AND has_logs"
        " AND EXISTS (SELECT 1 FROM baselines WHERE job <> '') ORDER BY finished DESC, id DESC LIMIT ?",
        DB_INT (limit));
  return db_get_ints (store, error,
                      "SELECT id FROM runs WHERE job = ? AND result = 'success' AND has_logs"
                      " ORDER BY finished DESC, id DESC LIMIT ?",
                      DB_TEXT (job), DB_INT (limit));
}

gboolean
store_patterns_get (Store *store, RunId run, char **out_patterns, GError **error)
{
  g_autoptr (Query) query =
      db_query (store, "SELECT patterns FROM passing_patterns WHERE run = ?", DB_INT (run));
  gsize size = 0;
  gconstpointer packed = db_next (query) ? db_blob (query, 0, &size) : NULL;
  GByteArray *bytes = packed != NULL ? frame_unpack (packed, size) : NULL;
  *out_patterns = bytes != NULL
                      ? (char *)g_byte_array_free (g_byte_array_append (bytes, (const guint8 *)"", 1), FALSE)
                      : NULL;
  return db_finish (query, error);
}

gboolean
store_patterns_put (Store *store, RunId run, const char *patterns, GError **error)
{
  g_autoptr (GBytes) packed = frame_pack (patterns, strlen (patterns));
  return db_run (store, error,
                 "INSERT OR REPLACE INTO passing_patterns SELECT id, ?2 FROM runs WHERE id = ?1",
                 DB_INT (run), DB_BLOB (g_bytes_get_data (packed, NULL), g_bytes_get_size (packed)));
}

static char *
ids_to_json (const GArray *ids)
{
  GString *list = g_string_new ("[");
  for (guint i = 0; i < ids->len; i++)
    g_string_append_printf (list, "%s%" G_GINT64_FORMAT, i > 0 ? "," : "", g_array_index (ids, RunId, i));
  return g_string_free (g_string_append_c (list, ']'), FALSE);
}

gboolean
store_baseline_state (Store *store, const char *job, const GArray *sample, BaselineState *out_state,
                      GError **error)
{
  g_autofree char *ids = ids_to_json (sample);
  g_autoptr (Query) query = db_query (
      store,
      "WITH taught AS MATERIALIZED (SELECT value ->> 0 AS id, value ->> 1 AS job, value ->> 2 AS build"
      "   FROM baselines b, json_each (b.runs) WHERE b.job = ?1)"
      " SELECT (SELECT count (*) FROM taught) = ?3"
      "     AND NOT EXISTS (SELECT id FROM taught EXCEPT SELECT value FROM json_each (?2)),"
      "   EXISTS (SELECT 1 FROM taught t CROSS JOIN runs r USING (job, build) WHERE r.result <> 'success')",
      DB_TEXT (job), DB_TEXT (ids), DB_INT (sample->len));
  if (db_next (query))
    *out_state = db_int (query, 1)   ? BASELINE_MISTAKEN
                 : db_int (query, 0) ? BASELINE_CURRENT
                                     : BASELINE_OUTDATED;
  return db_finish (query, error);
}

gboolean
store_baseline_put (Store *store, const char *job, const GArray *sample, GBytes *entries, GError **error)
{
  g_autofree char *ids = ids_to_json (sample);
  if (sample->len == 0)
    return db_run (store, error, "DELETE FROM baselines WHERE job = ?", DB_TEXT (job));
  return db_run (
             store, error,
             "INSERT OR REPLACE INTO baselines SELECT ?1, json_group_array (json_array (id, job, build)), ?3"
             " FROM runs WHERE id IN (SELECT value FROM json_each (?2))",
             DB_TEXT (job), DB_TEXT (ids),
             DB_BLOB (g_bytes_get_data (entries, NULL), g_bytes_get_size (entries)))
         && db_run (store, error,
                    "DELETE FROM passing_patterns WHERE run IN (SELECT id FROM runs WHERE job = ?1"
                    " AND result = 'success' AND has_logs EXCEPT SELECT value FROM json_each (?2))",
                    DB_TEXT (job), DB_TEXT (ids));
}

GBytes *
store_baseline_get (Store *store, const char *job, GError **error)
{
  g_autoptr (Query) query = db_query (store, "SELECT entries FROM baselines WHERE job = ?", DB_TEXT (job));
  gsize size = 0;
  gconstpointer data = db_next (query) ? db_blob (query, 0, &size) : NULL;
  g_autoptr (GBytes) entries = g_bytes_new (data, size);
  return db_finish (query, error) ? g_steal_pointer (&entries) : NULL;
}

GArray *
store_tests_failing_in_passes (Store *store, const char *job, int runs, double share, GError **error)
{
  g_autoptr (Query) query =
      db_query (store,
                "WITH passed AS MATERIALIZED (SELECT id FROM runs WHERE job = ?1 AND result = 'success'"
                "   ORDER BY finished DESC LIMIT ?2)"
                " SELECT f.test, (SELECT count (*) FROM passed), count (DISTINCT f.run)"
                " FROM passed CROSS JOIN failures f ON f.run = passed.id WHERE NOT f.flake GROUP BY f.test",
                DB_TEXT (job), DB_INT (runs));
  g_autoptr (GArray) tests = g_array_new (FALSE, FALSE, sizeof (gint64));
  while (db_next (query))
    if (run_passes_despite ((Count){ (int)db_int (query, 1), (int)db_int (query, 2) }, share))
      g_array_append_vals (tests, &(gint64){ db_int (query, 0) }, 1);
  return db_finish (query, error) ? g_steal_pointer (&tests) : NULL;
}

static gpointer
read_symptom (Query *row)
{
  Symptom symptom = { .id = db_int (row, 0),
                      .sample = g_strdup (db_text (row, 1)),
                      .main_number = db_int (row, 2) };
  return g_memdup2 (&symptom, sizeof symptom);
}

#define OF_JOB "(r.job = ?1 OR (?1 = '' AND r.job NOT IN (SELECT job FROM baselines)))"

GPtrArray *
store_job_symptoms (Store *store, const char *job, GError **error)
{
  const char *sql = *job != '\0'
                        ? "SELECT id, sample, main_number FROM symptoms WHERE id IN (SELECT o.symptom"
                          " FROM runs r CROSS JOIN occurrences o ON o.run = r.id WHERE r.job = ?1)"
                        : "SELECT id, sample, main_number FROM symptoms WHERE id IN (SELECT l.symptom"
                          " FROM links l CROSS JOIN runs r ON r.id = l.run WHERE " OF_JOB ")";
  return db_collect (db_query (store, sql, DB_TEXT (job)), read_symptom, (GDestroyNotify)symptom_free, error);
}

gboolean
store_job_reread (Store *store, const char *job, SymptomId symptom, GError **error)
{
  if (symptom == 0)
    return db_run (
        store, error,
        "INSERT OR IGNORE INTO unread_runs SELECT id FROM runs r WHERE result <> 'success' AND " OF_JOB,
        DB_TEXT (job));
  return db_run (
      store, error,
      "INSERT OR IGNORE INTO unread_runs SELECT r.id FROM occurrences o CROSS JOIN runs r ON r.id = o.run"
      " WHERE o.symptom = ?2 AND " OF_JOB,
      DB_TEXT (job), DB_INT (symptom));
}

GArray *
store_scaffolding_list (Store *store, GError **error)
{
  return db_get_ints (store, error, "SELECT line FROM scaffolding");
}

gboolean
store_scaffolding_add (Store *store, LineHash line, gint64 now, GError **error)
{
  return db_run (store, error, "INSERT OR REPLACE INTO scaffolding VALUES (?, ?)", DB_INT (line),
                 DB_INT (now))
         && db_run (store, error, "UPDATE symptoms SET decided = 0 WHERE main_line = ? AND is_failure",
                    DB_INT (line));
}

GArray *
store_rivalled_lines (Store *store, GError **error)
{
  return db_get_ints (
      store, error,
      "SELECT DISTINCT y.main_line FROM unsettled_runs u CROSS JOIN occurrences o ON o.run = u.run"
      " CROSS JOIN symptoms y ON y.id = o.symptom WHERE u.step = 0 AND o.is_failure AND y.rival");
}

GArray *
store_line_rivals (Store *store, LineHash line, int runs, GError **error)
{
  return db_get_ints (
      store, error,
      "SELECT min (coalesce (y.rival, 0)) FROM symptoms y CROSS JOIN occurrences o ON o.symptom = y.id"
      " WHERE y.main_line = ? AND y.is_failure GROUP BY o.run ORDER BY o.run DESC LIMIT ?",
      DB_INT (line), DB_INT (runs));
}

gboolean
store_triage_prune (Store *store, gint64 before, GError **error)
{
  return db_run (store, error, "DELETE FROM scaffolding WHERE learnt < ?", DB_INT (before))
         && db_script (
             store,
             "DELETE FROM baselines WHERE NOT EXISTS (SELECT 1 FROM json_each (runs) t JOIN runs r ON r.id = "
             "t.value ->> 0);"
             " DELETE FROM held_evidence WHERE NOT EXISTS (SELECT 1 FROM candidates c"
             "   WHERE c.bug = held_evidence.bug AND c.signature = held_evidence.signature);"
             " WITH used AS (SELECT cluster AS id FROM symptoms WHERE cluster IS NOT NULL"
             "     UNION SELECT key FROM subjects WHERE runs > 0 UNION SELECT cluster FROM former_places"
             "     UNION SELECT cluster FROM corrections WHERE cluster IS NOT NULL"
             "     UNION SELECT id FROM clusters WHERE mark IS NOT NULL)"
             "   DELETE FROM clusters WHERE coalesce (merged_into, id) NOT IN"
             "     (SELECT coalesce (c.merged_into, c.id) FROM used JOIN clusters c USING (id));"
             " DELETE FROM subjects WHERE bug IS NULL AND runs = 0 AND key NOT IN (SELECT id FROM clusters)",
             error);
}

gboolean
store_triage_reset (Store *store, GError **error)
{
  return db_script (
      store,
      "INSERT OR REPLACE INTO former_places (cluster, run, test) SELECT coalesce (cluster, via_cluster) AS "
      "place, run, test"
      "   FROM subject_runs WHERE place IS NOT NULL;"
      " DELETE FROM symptoms; DELETE FROM passing_patterns; DELETE FROM baselines;"
      " DELETE FROM scaffolding; DELETE FROM held_evidence; DELETE FROM surplus_lines;"
      " DELETE FROM cluster_keys; UPDATE clusters SET cause = NULL, exemplar = NULL, template = NULL,"
      "   merge_reason = iif (merged_with IS NULL, NULL, 'former')",
      error);
}
