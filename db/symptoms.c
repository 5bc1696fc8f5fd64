#include "bot/model/vetting.h"
#include "bot/ports/store_symptoms.h"

#include "db/rows.h"

static gpointer
read_symptom (Query *row)
{
  Symptom symptom = { .id = db_int (row, 0),
                      .test = g_strdup (db_text (row, 1)),
                      .sample = g_strdup (db_text (row, 2)),
                      .is_failure = db_int (row, 3) != 0 };
  return g_memdup2 (&symptom, sizeof symptom);
}

GPtrArray *
store_symptoms_undecided (Store *store, int limit, GError **error)
{
  Query *query = db_query (
      store, "SELECT id, test, sample, is_failure FROM symptoms WHERE decided = 0 LIMIT ?", DB_INT (limit));
  return db_collect (query, read_symptom, (GDestroyNotify)symptom_free, error);
}

GPtrArray *
store_symptoms_list (Store *store, SymptomId after, int limit, GError **error)
{
  Query *query =
      db_query (store, "SELECT id, test, sample, is_failure FROM symptoms WHERE id > ? ORDER BY id LIMIT ?",
                DB_INT (after), DB_INT (limit));
  return db_collect (query, read_symptom, (GDestroyNotify)symptom_free, error);
}

gboolean
store_symptoms_any_decided (Store *store, gboolean *out_any, GError **error)
{
  gint64 any = 0;
  gboolean done = db_get_int (store, &any, error, "SELECT 1 FROM symptoms WHERE decided LIMIT 1");
  *out_any = any != 0;
  return done;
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
      "   linked_by, basis, line_number, signature, quote, quoted_in, comment)) FROM candidates WHERE "
      "symptom = ?1"
      "   AND (linked OR rank = (SELECT nullif (sum (linked), 0) FROM candidates WHERE symptom = ?1))))"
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
        continue;
      /* Other values link unless vetting holds them back. */
      gboolean links = rank < match->n_linked || candidate->basis == BASIS_VALUES;
      if (!db_run (store, error,
                   "INSERT INTO candidates SELECT id, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12"
                   " FROM symptoms WHERE id = ?1",
                   DB_INT (id), DB_INT (rank), DB_INT (candidate->bug), DB_INT (links),
                   DB_TEXT (rank == 0 ? linked_by : NULL), DB_TEXT (basis_name (candidate->basis)),
                   DB_REAL (candidate->confidence), DB_INT (candidate->line_number),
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
          " headline = ?6, vague = ?7, rival = ?8, cause_values = ?9, test_key = ?10, keys = ?11,"
          " cluster = CASE WHEN main_line = ?3 THEN cluster END WHERE id = ?1",
          DB_INT (symptom->id), DB_INT (symptom->per_job), DB_INT (symptom->main_line),
          DB_INT (symptom->main_number), DB_INT_OR_NULL (symptom->root), DB_TEXT (symptom->headline),
          DB_INT (symptom->vague), DB_INT_OR_NULL (symptom->rival), DB_INT (symptom->values),
          DB_INT (symptom->test_key), DB_BLOB (symptom->keys->data, symptom->keys->len * sizeof (guint32)))
      || !replace_candidates (store, symptom->id, match, linked_by, error))
    return FALSE;

  g_autofree char *after = decision_fingerprint (store, symptom->id, error);
  if (after == NULL)
    return FALSE;
  if (!symptom->per_job && g_str_equal (before, after))
    return TRUE;
  return db_run (store, error,
                 "INSERT INTO unsettled_runs SELECT run, 0 FROM occurrences WHERE symptom = ?"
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
    .basis = basis_from_name (db_text (row, 10)),
  };
  return g_memdup2 (&link, sizeof link);
}

#define DECIDED_LINKS(condition)                                                                             \
  "SELECT c.bug, c.linked_by, c.confidence, c.line_number, c.signature, c.quote, c.quoted_in, c.comment,"    \
  " next.bug, next.confidence, c.basis FROM candidates c LEFT JOIN candidates next ON next.symptom = ?1"     \
  " AND next.rank = (SELECT min (rank) FROM candidates WHERE symptom = ?1 AND NOT linked)"                   \
  " LEFT JOIN held_evidence h ON (h.bug, h.signature, h.basis) = (c.bug, c.signature, c.basis)"              \
  " WHERE c.symptom = ?1 AND c.linked AND " condition " ORDER BY c.rank"

GPtrArray *
store_symptom_links (Store *store, SymptomId id, GError **error)
{
  Query *query = db_query (store, DECIDED_LINKS ("h.reason IS NULL"), DB_INT (id));
  return db_collect (query, read_decided_link, (GDestroyNotify)link_free, error);
}

GPtrArray *
store_symptom_held_values (Store *store, SymptomId id, GError **error)
{
  Query *query = db_query (store, DECIDED_LINKS ("h.reason = ?2"), DB_INT (id), DB_TEXT (HOLD_VALUES));
  return db_collect (query, read_decided_link, (GDestroyNotify)link_free, error);
}

json_object *
store_run_candidates (Store *store, RunId run, GError **error)
{
  return db_rows (
      store, error,
      "SELECT c.bug, max (c.confidence) AS confidence, y.test, o.file,"
      " iif (o.failure IS NULL, o.line + max (c.line_number - 1, 0), c.line_number) AS line,"
      " iif (o.is_failure, y.headline, o.text) AS text,"
      " c.signature, c.quote, c.quoted_in, nullif (c.comment, -1) AS comment, c.basis,"
      " o.failure IS NOT NULL AND c.line_number = 0 AS \"by_name:bool\","
      " CASE WHEN h.reason NOT NULL THEN json_object ('reason', h.reason, 'hits', h.hits, 'runs', h.runs)"
      "  WHEN c.linked AND o.aside THEN json_object ('reason', '" HOLD_ASIDE "')"
      "  WHEN c.linked AND c.basis = 'name' THEN json_object ('reason', '" HOLD_NAME "') END AS \"held:json\""
      " FROM occurrences o JOIN symptoms y ON y.id = o.symptom JOIN candidates c ON c.symptom = y.id"
      " LEFT JOIN held_evidence h ON (h.bug, h.signature, h.basis) = (c.bug, c.signature, c.basis)"
      " WHERE o.run = ?1 AND o.bug IS NULL AND (c.linked OR NOT o.aside) AND (NOT y.per_job OR h.reason NOT "
      "NULL OR NOT c.linked)"
      " AND c.bug NOT IN (SELECT bug FROM links WHERE run = ?1)"
      " AND c.bug NOT IN (SELECT k.bug FROM corrections k JOIN runs r USING (job, build) WHERE r.id = ?1 AND "
      "NOT k.linked)"
      " GROUP BY c.bug ORDER BY 2 DESC, 1",
      DB_INT (run));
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
