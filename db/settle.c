/* Writing a run's links. */
#include "bot/ports/store_settle.h"

#include "db/rows.h"

GArray *
store_unsettled_runs (Store *store, SettleStep step, int limit, GError **error)
{
  return db_get_ints (store, error, "SELECT run FROM unsettled_runs WHERE step = ? ORDER BY run LIMIT ?",
                      DB_INT (step), DB_INT (limit));
}

gboolean
store_run_step_done (Store *store, RunId run, SettleStep step, GError **error)
{
  return db_run (store, error,
                 step == SETTLE_LINKS ? "UPDATE unsettled_runs SET step = 1 WHERE run = ?"
                                      : "DELETE FROM unsettled_runs WHERE run = ?",
                 DB_INT (run));
}

gboolean
store_recluster_symptom (Store *store, SymptomId symptom, int max_runs, GError **error)
{
  return db_run (store, error,
                 "INSERT OR IGNORE INTO unsettled_runs SELECT run, 1 FROM occurrences WHERE symptom = ?1"
                 " AND NOT EXISTS (SELECT 1 FROM occurrences WHERE symptom = ?1 LIMIT 1 OFFSET ?2)",
                 DB_INT (symptom), DB_INT (max_runs));
}

gboolean
store_recluster_bug (Store *store, BugId bug, int max_runs, GError **error)
{
  return db_run (store, error,
                 "INSERT OR IGNORE INTO unsettled_runs SELECT run, 1 FROM links WHERE bug ="
                 " (SELECT bug FROM subjects WHERE bug = ?1 AND runs <= ?2)",
                 DB_INT (bug), DB_INT (max_runs));
}

gboolean
store_rule_hit_add (Store *store, const Link *hit, GError **error)
{
  return db_run (
             store, error,
             "INSERT OR REPLACE INTO rule_hits SELECT id, ?2, ?3, ?4, ?5, ?6, ?7, ?8 FROM runs WHERE id = ?1",
             DB_INT (hit->run), DB_INT (hit->rule), DB_INT (hit->bug), DB_TEXT (hit->signature),
             DB_TEXT (hit->file), DB_INT (hit->line), DB_INT (hit->time), DB_TEXT (hit->text))
         && db_run (store, error, "INSERT OR REPLACE INTO unsettled_runs SELECT id, 0 FROM runs WHERE id = ?",
                    DB_INT (hit->run));
}

gboolean
store_rule_hits_remove (Store *store, gint64 rule, GError **error)
{
  return db_run (store, error,
                 "INSERT OR REPLACE INTO unsettled_runs SELECT run, 0 FROM rule_hits WHERE rule = ?",
                 DB_INT (rule))
         && db_run (store, error, "DELETE FROM rule_hits WHERE rule = ?", DB_INT (rule));
}

static gpointer
read_rule_hit (Query *row)
{
  Link hit = {
    .origin = LINK_RULE,
    .confidence = 1,
    .run = db_int (row, 0),
    .rule = db_int (row, 1),
    .bug = db_int (row, 2),
    .signature = g_strdup (db_text (row, 3)),
    .file = g_strdup (db_text (row, 4)),
    .line = db_int (row, 5),
    .time = db_int (row, 6),
    .text = g_strdup (db_text (row, 7)),
  };
  return g_memdup2 (&hit, sizeof hit);
}

GPtrArray *
store_rule_hits (Store *store, RunId run, GError **error)
{
  Query *query = db_query (
      store, "SELECT run, rule, bug, signature, file, line, time, text FROM rule_hits WHERE run = ?",
      DB_INT (run));
  return db_collect (query, read_rule_hit, (GDestroyNotify)link_free, error);
}

#define FROM_CLUSTERING "(bug IS NULL OR via_cluster IS NOT NULL)"

gboolean
store_run_clear (Store *store, RunId run, SettleStep step, GError **error)
{
  if (step == SETTLE_LINKS)
    return db_run (store, error, "DELETE FROM subject_runs WHERE run = ? AND NOT " FROM_CLUSTERING,
                   DB_INT (run))
           && db_run (store, error, "UPDATE occurrences SET bug = NULL WHERE run = ? AND bug IS NOT NULL",
                      DB_INT (run));
  return db_run (store, error, "DELETE FROM subject_runs WHERE run = ? AND " FROM_CLUSTERING, DB_INT (run));
}

gboolean
store_link_add (Store *store, const Link *link, GError **error)
{
  g_autofree char *key = subject_key ((Subject){ link->bug, link->cluster });
  const char *via_cluster = link->bug != 0 ? link->cluster : NULL;
  g_autoptr (json_object) signatures = json_object_new_array ();
  for (char **signature = link->signatures; signature != NULL && *signature != NULL; signature++)
    json_append_string (signatures, *signature);

  /* The run's own evidence takes over from a cluster's, which SETTLE_CLUSTERS would remove. */
  if (link->cluster == NULL
      && !db_run (store, error, "DELETE FROM subject_runs WHERE subject = ? AND run = ? AND " FROM_CLUSTERING,
                  DB_TEXT (key), DB_INT (link->run)))
    return FALSE;

  return db_run (
      store, error,
      "INSERT INTO subject_runs (subject, bug, via_cluster, run, day, origin, basis, confidence, symptom,"
      " rule, actor, failures, test, file, line, time, text, signature, signatures, quote, quoted_in,"
      " comment, runner_up, runner_up_confidence)"
      " VALUES (?1, ?2, ?3, ?4, (SELECT finished / 86400 FROM runs WHERE id = ?4),"
      " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
      DB_TEXT (key), DB_INT_OR_NULL (link->bug), DB_TEXT (via_cluster), DB_INT (link->run),
      DB_TEXT (link_origin_name (link->origin)), DB_TEXT (basis_name (link->basis)),
      DB_REAL (link->confidence), DB_INT_OR_NULL (link->symptom), DB_INT (link->rule), DB_TEXT (link->actor),
      DB_INT (link->failures), DB_TEXT (link->test), DB_TEXT (link->file), DB_INT (link->line),
      DB_INT (link->time), DB_TEXT (link->text), DB_TEXT (link->signature),
      DB_TEXT (json_format (signatures)), DB_TEXT (link->quote), DB_INT (link->quoted_in),
      DB_INT (link->comment), DB_INT (link->runner_up), DB_REAL (link->runner_up_confidence));
}

gboolean
store_occurrence_set_bug (Store *store, RunId run, SymptomId symptom, BugId bug, GError **error)
{
  return db_run (store, error, "UPDATE occurrences SET bug = ? WHERE run = ? AND symptom = ?", DB_INT (bug),
                 DB_INT (run), DB_INT (symptom));
}

static gboolean
read_share (Query *query, Share *out_share, GError **error)
{
  if (db_next (query))
    *out_share = (Share){ db_int (query, 0), db_int (query, 1) };
  return db_finish (query, error);
}

gboolean
store_bug_test_share (Store *store, BugId bug, LineHash test_key, int runs, Share *out_share, GError **error)
{
  g_autoptr (Query) query =
      db_query (store,
                "SELECT sum (EXISTS (SELECT 1 FROM occurrences o CROSS JOIN symptoms y ON y.id = o.symptom"
                "   WHERE o.run = l.run AND o.is_failure AND y.test_key = ?2)),"
                " count (*) FROM (SELECT run FROM links WHERE bug = ?1 ORDER BY run DESC LIMIT ?3) l",
                DB_INT (bug), DB_INT (test_key), DB_INT (runs));
  return read_share (query, out_share, error);
}

gboolean
store_symptom_bug_share (Store *store, SymptomId symptom, BugId bug, int runs, Share *out_share,
                         GError **error)
{
  g_autoptr (Query) query =
      db_query (store,
                "SELECT sum (EXISTS (SELECT 1 FROM links WHERE bug = ?2 AND run = f.run)), count (*)"
                " FROM (SELECT run FROM occurrences WHERE symptom = ?1 ORDER BY run DESC LIMIT ?3) f",
                DB_INT (symptom), DB_INT (bug), DB_INT (runs));
  return read_share (query, out_share, error);
}

gboolean
store_symptom_alone_share (Store *store, SymptomId symptom, int runs, Share *out_share, GError **error)
{
  g_autoptr (Query) query = db_query (
      store,
      "SELECT sum (NOT EXISTS (SELECT 1 FROM occurrences o CROSS JOIN symptoms y ON y.id = o.symptom"
      "   WHERE o.run = f.run AND o.is_failure AND NOT y.vague)), count (*)"
      " FROM (SELECT run FROM occurrences WHERE symptom = ?1 ORDER BY run DESC LIMIT ?2) f",
      DB_INT (symptom), DB_INT (runs));
  return read_share (query, out_share, error);
}
