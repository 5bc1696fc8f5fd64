#include "bot/ports/store_vetting.h"
#include "db/rows.h"

#define KEY_VALUES(key) DB_INT ((key)->bug), DB_TEXT ((key)->signature), DB_TEXT (basis_name ((key)->basis))

static gpointer
read_key (Query *row)
{
  EvidenceKey key = { db_int (row, 0), g_strdup (db_text (row, 1)), basis_from_name (db_text (row, 2)) };
  return g_memdup2 (&key, sizeof key);
}

static void
key_free (gpointer key)
{
  g_free (((EvidenceKey *)key)->signature);
  g_free (key);
}

GPtrArray *
store_unsettled_evidence (Store *store, GError **error)
{
  Query *query = db_query (
      store, "SELECT DISTINCT c.bug, c.signature, c.basis FROM unsettled_runs u"
             " CROSS JOIN occurrences o ON o.run = u.run CROSS JOIN candidates c ON c.symptom = o.symptom"
             " WHERE u.step = 0 AND c.linked AND c.basis IS NOT NULL AND NOT o.aside");
  return db_collect (query, read_key, key_free, error);
}

static gpointer
read_witness (Query *row)
{
  Witness witness = { db_int (row, 0),
                      g_strdup (db_text (row, 1)),
                      g_strdup (db_text (row, 2)),
                      db_int (row, 3) != 0,
                      db_int (row, 4) != 0,
                      db_int (row, 5),
                      db_int (row, 6),
                      db_int (row, 7),
                      db_int (row, 8) };
  return g_memdup2 (&witness, sizeof witness);
}

static void
witness_free (gpointer data)
{
  Witness *witness = data;
  g_free (witness->job);
  g_free (witness->line);
  g_free (witness);
}

GPtrArray *
store_evidence_witnesses (Store *store, const EvidenceKey *key, int limit, GError **error)
{
  /* Runs with the bug's own values are witnesses too of whether the values vary. */
  Query *query = db_query (
      store,
      "WITH latest AS MATERIALIZED (SELECT o.run, min (o.symptom) AS symptom, c.line_number, o.text, "
      "o.console"
      "   FROM candidates c CROSS JOIN occurrences o ON o.symptom = c.symptom"
      "   WHERE c.bug = ?1 AND c.signature = ?2 AND (c.basis = ?3 OR ?3 = 'values') AND c.linked AND NOT "
      "o.aside"
      "   GROUP BY o.run ORDER BY o.run DESC LIMIT ?4)"
      " SELECT r.id, r.job, iif (y.is_failure, NULL, l.text), y.is_failure AND l.line_number = y.main_number,"
      "   NOT y.is_failure AND NOT l.console, y.cause_values,"
      "   iif (y.is_failure, y.root, (SELECT f.root FROM occurrences o CROSS JOIN symptoms f ON f.id = "
      "o.symptom"
      "     WHERE o.run = r.id AND o.is_failure ORDER BY f.vague, o.rowid LIMIT 1)),"
      "   (SELECT c.bug FROM occurrences o CROSS JOIN candidates c ON c.symptom = o.symptom"
      "     WHERE o.run = r.id AND o.is_failure AND c.linked AND c.bug <> ?1 LIMIT 1), y.test_key"
      " FROM latest l CROSS JOIN runs r ON r.id = l.run CROSS JOIN symptoms y ON y.id = l.symptom"
      " ORDER BY r.finished, r.id",
      KEY_VALUES (key), DB_INT (limit));
  return db_collect (query, read_witness, witness_free, error);
}

gboolean
store_job_count_failed (Store *store, const char *job, gint64 *out_count, GError **error)
{
  return db_get_int (
      store, out_count, error,
      "SELECT count (*) FROM runs r WHERE job = ? AND EXISTS (SELECT 1 FROM occurrences WHERE run = r.id)",
      DB_TEXT (job));
}

gboolean
store_hold_put (Store *store, const EvidenceKey *key, const Hold *hold, GError **error)
{
  if (!db_run (store, error, "DELETE FROM held_evidence WHERE bug = ? AND signature = ? AND basis = ?",
               KEY_VALUES (key)))
    return FALSE;
  gboolean was_held = db_changes (store) > 0;
  if (hold->reason != NULL
      && !db_run (store, error, "INSERT INTO held_evidence VALUES (?, ?, ?, ?, ?, ?)", KEY_VALUES (key),
                  DB_TEXT (hold->reason), DB_INT (hold->hits), DB_INT (hold->runs)))
    return FALSE;
  return was_held == (hold->reason != NULL)
         || db_run (store, error,
                    "INSERT OR REPLACE INTO unsettled_runs SELECT o.run, 0 FROM candidates c"
                    " CROSS JOIN occurrences o ON o.symptom = c.symptom WHERE c.bug = ? AND c.signature = ? "
                    "AND c.basis = ?",
                    KEY_VALUES (key));
}

gboolean
store_evidence_is_held (Store *store, SymptomId symptom, const Link *link, gboolean *out_held, GError **error)
{
  /* It was vetted for the bug that a run of no release would get, of which this may be a clone. */
  gint64 held = 0;
  gboolean done =
      db_get_int (store, &held, error,
                  "SELECT 1 FROM candidates c JOIN held_evidence USING (bug, signature, basis)"
                  " WHERE c.symptom = ? AND c.signature = ? AND c.basis = ?",
                  DB_INT (symptom), DB_TEXT (link->signature), DB_TEXT (basis_name (link->basis)));
  *out_held = held != 0;
  return done;
}
