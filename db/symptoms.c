#include "bot/ports/store_symptoms.h"

#include "bot/triage/digest.h"
#include "db/rows.h"

static gboolean
get_flag (Store *store, const char *sql, gint64 value, gboolean *out_flag, GError **error)
{
  gint64 flag = 0;
  gboolean done = db_get_int (store, &flag, error, sql, DB_INT (value));
  *out_flag = flag != 0;
  return done;
}

static gboolean
add_finding (Store *store, RunId run, const Finding *finding, GError **error)
{
  const Symptom *symptom = &finding->symptom;
  return db_run (store, error, "INSERT OR IGNORE INTO symptoms (id, test, sample) VALUES (?, ?, ?)",
                 DB_INT (symptom->id), DB_TEXT (symptom->test), DB_TEXT (symptom->sample))
         && db_run (
             store, error,
             "INSERT OR IGNORE INTO findings (run, symptom, failure, test, console, line, time, repeats,"
             " file, text) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
             DB_INT (run), DB_INT (symptom->id), DB_INT_OR_NULL (finding->failure),
             DB_INT_OR_NULL (finding->test_id), DB_INT (finding->console), DB_INT (finding->line),
             DB_INT (finding->time), DB_INT (finding->repeats), DB_TEXT (finding->file),
             DB_TEXT (finding->text));
}

gboolean
store_findings_add (Store *store, RunId run, GPtrArray *findings, GError **error)
{
  if (!db_run (store, error, "INSERT OR REPLACE INTO unsettled_runs SELECT id, 0 FROM runs WHERE id = ?",
               DB_INT (run)))
    return FALSE;

  gboolean still_stored = db_changes (store) > 0;
  for (guint i = 0; still_stored && i < findings->len; i++)
    if (!add_finding (store, run, findings->pdata[i], error))
      return FALSE;
  return TRUE;
}

static gpointer
read_finding (Query *row)
{
  Finding finding = {
    .symptom = {
      .id = db_int (row, 0),
      .test = g_strdup (db_text (row, 1)),
      .headline = g_strdup (db_text (row, 2)),
      .main_number = db_int (row, 3),
      .root = db_int (row, 4),
      .cluster = g_strdup (db_text (row, 5)),
      .per_job = db_int (row, 6) != 0,
.vague = db_int (row, 10) != 0,
    },
    .failure = db_int (row, 7),
    .test_id = db_int (row, 8),
    .bug = db_int (row, 9),
    
    .console = db_int (row, 11) != 0,
    .file = g_strdup (db_text (row, 12)),
    .line = db_int (row, 13),
    .time = db_int (row, 14),
    .repeats = db_int (row, 15),
    .text = g_strdup (db_text (row, 16)),
  };
  return g_memdup2 (&finding, sizeof finding);
}

#define FINDINGS_WHERE(condition)                                                                            \
  "SELECT y.id, y.test, y.headline, y.main_number, y.root, y.cluster, y.per_job, f.failure, f.test, f.bug,"  \
  " y.vague, f.console, f.file, f.line, f.time, f.repeats, f.text"                                           \
  " FROM findings f JOIN symptoms y ON y.id = f.symptom"                                                     \
  " LEFT JOIN candidates c ON c.symptom = y.id AND c.rank = 0"                                               \
  " WHERE f.run = ? AND y.headline IS NOT NULL AND " condition                                               \
  " ORDER BY f.failure IS NULL, f.failure, f.time = 0, f.time, f.file, f.line"

GPtrArray *
store_findings_list (Store *store, RunId run, FindingKind kind, GError **error)
{
  static const char *const sql[] = {
    [FINDINGS_LINKABLE] = FINDINGS_WHERE ("(c.linked OR y.per_job)"),
    [FINDINGS_FAILURES] = FINDINGS_WHERE ("f.failure IS NOT NULL"),
    [FINDINGS_FAULT_LINES] = FINDINGS_WHERE ("f.failure IS NULL AND y.root IS NOT NULL"),
  };
  return db_collect (db_query (store, sql[kind], DB_INT (run)), read_finding, (GDestroyNotify)finding_free,
                     error);
}

static gpointer
read_symptom (Query *row)
{
  Symptom symptom = { .id = db_int (row, 0),
                      .test = g_strdup (db_text (row, 1)),
                      .sample = g_strdup (db_text (row, 2)) };
  return g_memdup2 (&symptom, sizeof symptom);
}

GPtrArray *
store_symptoms_undecided (Store *store, int limit, GError **error)
{
  Query *query =
      db_query (store, "SELECT id, test, sample FROM symptoms WHERE decided = 0 LIMIT ?", DB_INT (limit));
  return db_collect (query, read_symptom, (GDestroyNotify)symptom_free, error);
}

GPtrArray *
store_symptoms_list (Store *store, SymptomId after, int limit, GError **error)
{
  Query *query = db_query (store, "SELECT id, test, sample FROM symptoms WHERE id > ? ORDER BY id LIMIT ?",
                           DB_INT (after), DB_INT (limit));
  return db_collect (query, read_symptom, (GDestroyNotify)symptom_free, error);
}

gboolean
store_symptoms_any_decided (Store *store, gboolean *out_any, GError **error)
{
  return get_flag (store, "SELECT 1 FROM symptoms WHERE decided = ? LIMIT 1", TRUE, out_any, error);
}

gboolean
store_symptoms_any_per_job (Store *store, gboolean *out_any, GError **error)
{
  return get_flag (store,
                   "SELECT 1 FROM unsettled_runs u CROSS JOIN findings f ON f.run = u.run"
                   " CROSS JOIN symptoms y ON y.id = f.symptom WHERE u.step = ? AND y.per_job LIMIT 1",
                   0, out_any, error);
}

gboolean
store_symptoms_undecide (Store *store, GArray *ids, GError **error)
{
  for (guint i = 0; i < ids->len; i++)
    if (!db_run (store, error, "UPDATE symptoms SET decided = 0 WHERE id = ?",
                 DB_INT (g_array_index (ids, SymptomId, i))))
      return FALSE;
  return TRUE;
}

gboolean
store_symptoms_undecide_bug (Store *store, BugId bug, GError **error)
{
  return db_run (store, error,
                 "UPDATE symptoms SET decided = 0 WHERE id IN (SELECT symptom FROM candidates WHERE bug = ?1"
                 " UNION SELECT symptom FROM candidates WHERE quoted_in = ?1)",
                 DB_INT (bug))
         && db_run (store, error,
                    "INSERT OR REPLACE INTO unsettled_runs SELECT run, 0 FROM links"
                    " WHERE origin <> 'text' AND quoted_in = ?1 UNION SELECT run, 0 FROM links"
                    " WHERE origin <> 'text' AND bug = ?1",
                    DB_INT (bug));
}

gboolean
store_symptoms_undecide_all (Store *store, GError **error)
{
  return db_run (store, error, "UPDATE symptoms SET decided = 0");
}

/* All of a decision that shows in its runs' links and clusters, apart from the confidence, which drifts with
 * every new bug. */
static char *
decision_fingerprint (Store *store, SymptomId id, GError **error)
{
  g_autoptr (Query) query = db_query (
      store,
      "SELECT json_array (y.per_job, y.headline, (SELECT json_group_array (json_array (bug, linked,"
      "   linked_by, line, signature, quote, quoted_in, comment)) FROM candidates WHERE symptom = ?1"
      "   AND rank < (SELECT sum (linked) + max (linked) FROM candidates WHERE symptom = ?1)))"
      " FROM symptoms y WHERE y.id = ?1",
      DB_INT (id));
  g_autofree char *fingerprint = g_strdup (db_next (query) ? db_text (query, 0) : "");
  return db_finish (query, error) ? g_steal_pointer (&fingerprint) : NULL;
}

static gboolean
replace_candidates (Store *store, SymptomId id, const Match *match, const char *linked_by, GError **error)
{
  if (!db_run (store, error, "DELETE FROM candidates WHERE symptom = ?", DB_INT (id)))
    return FALSE;

  for (guint rank = 0; rank < match->candidates->len; rank++)
    {
      const MatchCandidate *candidate = match_candidate (match, rank);
      gboolean is_runner_up = rank > 0 && rank == match->n_linked;
      if (candidate->outcome == MATCH_NONE && !is_runner_up)
        break;
      if (!db_run (store, error,
                   "INSERT INTO candidates SELECT id, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12"
                   " FROM symptoms WHERE id = ?1",
                   DB_INT (id), DB_INT (rank), DB_INT (candidate->bug), DB_INT (rank < match->n_linked),
                   DB_TEXT (rank == 0 ? linked_by : NULL), DB_REAL (candidate->confidence),
                   DB_INT (digest_printed_line (candidate->line)), DB_INT (candidate->line_number),
                   DB_TEXT (candidate->signature), DB_TEXT (candidate->quote), DB_INT (candidate->quoted_in),
                   DB_INT (candidate->comment)))
        return FALSE;
    }
  return TRUE;
}

gboolean
store_symptom_decide (Store *store, const Symptom *symptom, const Match *match, const char *linked_by,
                      GError **error)
{
  g_autofree char *before = decision_fingerprint (store, symptom->id, error);
  if (before == NULL
      || !db_run (
          store, error,
          "UPDATE symptoms SET decided = 1, per_job = ?2, main_line = ?3, main_number = ?4, root = ?5,"
          " headline = ?6, vague = ?7, cluster = CASE WHEN main_line = ?3 THEN cluster END WHERE id = ?1",
          DB_INT (symptom->id), DB_INT (symptom->per_job), DB_INT (symptom->main_line),
          DB_INT (symptom->main_number), DB_INT_OR_NULL (symptom->root), DB_TEXT (symptom->headline),
          DB_INT (symptom->vague))
      || !replace_candidates (store, symptom->id, match, linked_by, error))
    return FALSE;

  g_autofree char *after = decision_fingerprint (store, symptom->id, error);
  if (after == NULL)
    return FALSE;
  if (!symptom->per_job && g_str_equal (before, after))
    return TRUE;
  return db_run (store, error,
                 "INSERT INTO unsettled_runs SELECT run, 0 FROM findings WHERE symptom = ?"
                 " ON CONFLICT DO UPDATE SET step = 0 WHERE step <> 0",
                 DB_INT (symptom->id));
}

static gpointer
read_decided_link (Query *row)
{
  Link link = {
    .bug = db_int (row, 0),
    .actor = g_strdup (db_text (row, 1)),
    .confidence = db_real (row, 2),
    .line = db_int (row, 3),
    .signature = g_strdup (db_text (row, 4)),
    .quote = g_strdup (db_text (row, 5)),
    .quoted_in = db_int (row, 6),
    .comment = db_int (row, 7),
    .runner_up = db_int (row, 8),
    .runner_up_confidence = db_real (row, 9),
  };
  return g_memdup2 (&link, sizeof link);
}

GPtrArray *
store_symptom_links (Store *store, SymptomId id, GError **error)
{
  Query *query = db_query (
      store,
      "SELECT c.bug, c.linked_by, c.confidence, c.line_number, c.signature, c.quote, c.quoted_in, c.comment,"
      " next.bug, next.confidence FROM candidates c LEFT JOIN candidates next ON next.symptom = ?1"
      " AND next.rank = (SELECT sum (linked) FROM candidates WHERE symptom = ?1)"
      " WHERE c.symptom = ?1 AND c.linked ORDER BY c.rank",
      DB_INT (id));
  return db_collect (query, read_decided_link, (GDestroyNotify)link_free, error);
}

json_object *
store_run_candidates (Store *store, RunId run, GError **error)
{
  return db_rows (
      store, error,
      "SELECT c.bug, max (c.confidence) AS confidence, y.test, f.file,"
      " CASE WHEN y.test IS NULL THEN f.line ELSE c.line_number END AS line, coalesce (f.text, y.headline) "
      "AS text,"
      " c.signature, c.quote, c.quoted_in, nullif (c.comment, -1) AS comment"
      " FROM findings f JOIN symptoms y ON y.id = f.symptom JOIN candidates c ON c.symptom = y.id"
      " JOIN candidates top ON top.symptom = y.id AND top.rank = 0"
      " WHERE f.run = ?1 AND f.bug IS NULL AND NOT top.linked"
      " AND c.bug NOT IN (SELECT bug FROM links WHERE run = ?1) GROUP BY c.bug ORDER BY 2 DESC, 1",
      DB_INT (run));
}

gboolean
store_line_company (Store *store, LineHash line, int runs, LineCompany *out_company, GError **error)
{
  g_autoptr (Query) query = db_query (
      store,
      "WITH latest AS MATERIALIZED (SELECT DISTINCT f.run FROM candidates c"
      "    CROSS JOIN symptoms y ON y.id = c.symptom CROSS JOIN findings f ON f.symptom = y.id"
      "    WHERE c.line = ?1 AND c.linked AND (f.console OR (y.test IS NOT NULL AND y.main_line <> ?1))"
      "    ORDER BY f.run DESC LIMIT ?2),"
      "  failed AS MATERIALIZED (SELECT f.run, f.test, y.root FROM latest CROSS JOIN findings f"
      "    ON f.run = latest.run JOIN symptoms y ON y.id = f.symptom WHERE f.test IS NOT NULL)"
      " SELECT count (DISTINCT run), count (DISTINCT test),"
      "  (SELECT count (DISTINCT run) FROM failed GROUP BY test ORDER BY 1 DESC LIMIT 1),"
      "  (SELECT count (DISTINCT run) FROM failed GROUP BY root ORDER BY 1 DESC LIMIT 1) FROM failed",
      DB_INT (line), DB_INT (runs));
  if (db_next (query))
    *out_company =
        (LineCompany){ db_int (query, 0), db_int (query, 1), db_int (query, 2), db_int (query, 3) };
  return db_finish (query, error);
}

GArray *
store_unsettled_evidence (Store *store, GError **error)
{
  return db_get_ints (store, error,
                      "SELECT DISTINCT c.line FROM unsettled_runs u CROSS JOIN findings f ON f.run = u.run"
                      " CROSS JOIN candidates c ON c.symptom = f.symptom AND c.rank = 0"
                      " WHERE u.step = 0 AND c.linked AND c.linked_by IS NULL");
}

gboolean
store_matched_bug_digest (Store *store, BugId bug, gint64 *out_digest, GError **error)
{
  return db_get_int (store, out_digest, error, "SELECT digest FROM matched_bugs WHERE bug = ?", DB_INT (bug));
}

gboolean
store_matched_bug_put (Store *store, const MatchedBug *matched, GError **error)
{
  return db_run (store, error, "INSERT OR REPLACE INTO matched_bugs VALUES (?, ?, ?)", DB_INT (matched->bug),
                 DB_INT (matched->digest), DB_INT_OR_NULL (matched->due));
}

GArray *
store_matched_bugs_stale (Store *store, gint64 revision, gint64 now, GError **error)
{
  return db_get_ints (store, error,
                      "SELECT id FROM bugs WHERE revision > ?1 UNION SELECT bug FROM matched_bugs"
                      " WHERE due <= ?2 AND EXISTS (SELECT 1 FROM bugs WHERE id = bug)",
                      DB_INT (revision), DB_INT (now));
}
