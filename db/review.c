#include "bot/ports/store_review.h"

#include "db/db.h"

#define IN_TIME "r.finished > ?1 AND r.finished <= ?2"

/* Beside min (), SQLite takes a group's other columns from the row that has the minimum. */
#define LINKED                                                                                               \
  "SELECT l.bug, l.run, min (r.finished), count (*) AS runs, l.confidence, TRUE AS linked"                   \
  " FROM subject_runs l INDEXED BY text_links_by_day CROSS JOIN runs r ON r.id = l.run"                      \
  " WHERE l.day BETWEEN ?1 / 86400 AND ?2 / 86400 AND l.bug IS NOT NULL AND l.origin = 'text' AND " IN_TIME  \
  " GROUP BY l.bug, l.signature, l.basis"

#define NEARLY_LINKED                                                                                        \
  "SELECT c.bug, o.run, min (r.finished), count (DISTINCT o.run), c.confidence, FALSE"                       \
  " FROM candidates c CROSS JOIN occurrences o ON o.symptom = c.symptom CROSS JOIN runs r ON r.id = o.run"   \
  " WHERE c.confidence >= ?3 AND iif (c.linked, (c.bug, c.signature, c.basis) IN"                            \
  "   (SELECT bug, signature, basis FROM held_evidence), c.rank = 0)"                                        \
  " AND o.bug IS NULL AND (c.linked OR NOT o.aside) AND " IN_TIME                                            \
  " AND NOT EXISTS (SELECT 1 FROM links WHERE bug = c.bug AND run = o.run)"                                  \
  " AND (c.bug, r.job, r.build) NOT IN (SELECT bug, job, build FROM corrections WHERE job IS NOT NULL)"      \
  " GROUP BY +c.bug, c.signature, c.basis"

GArray *
store_review_evidence (Store *store, gint64 since, gint64 now, double min_confidence, GError **error)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (ReviewEvidence));
  g_autoptr (Query) row = db_query (
      store,
      "SELECT bug, run, runs, confidence, linked, bug IN (SELECT bug FROM corrections WHERE linked),"
      " (SELECT NOT restricted FROM bugs WHERE id = bug)"
      " FROM (" LINKED " UNION ALL " NEARLY_LINKED ") ORDER BY runs DESC, bug, run",
      DB_INT (since), DB_INT (now), DB_REAL (min_confidence));
  while (db_next (row))
    {
      ReviewEvidence evidence = { db_int (row, 0),     db_int (row, 1),      db_int (row, 2),
                                  db_real (row, 3),    db_int (row, 4) != 0, db_int (row, 5) != 0,
                                  db_int (row, 6) != 0 };
      g_array_append_val (found, evidence);
    }
  return db_finish (row, error) ? g_steal_pointer (&found) : NULL;
}

gboolean
store_link_judged (Store *store, const Run *run, const Link *link, gboolean is_right, GError **error)
{
  return db_run (store, error, "INSERT OR REPLACE INTO judged_links VALUES (?, ?, ?, ?, ?)",
                 DB_INT (link->bug), DB_TEXT (run->job), DB_TEXT (run->build), DB_REAL (link->confidence),
                 DB_INT (is_right));
}

gboolean
store_link_judged_again (Store *store, const Run *run, BugId bug, gboolean is_right, GError **error)
{
  return db_run (store, error, "UPDATE judged_links SET is_right = ? WHERE bug = ? AND job = ? AND build = ?",
                 DB_INT (is_right), DB_INT (bug), DB_TEXT (run->job), DB_TEXT (run->build));
}

json_object *
store_link_record (Store *store, double sure, GError **error)
{
  return db_rows (store, error,
                  "SELECT confidence >= ? AS \"sure:bool\", count (*) AS judged, sum (is_right) AS \"right\""
                  " FROM judged_links GROUP BY 1",
                  DB_REAL (sure));
}
