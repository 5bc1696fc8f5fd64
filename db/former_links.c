/* What judging the stored runs again has changed. */
#include "bot/ports/store_links.h"
#include "db/db.h"

/* A bug that has had no run since the time before keeps its rows, or two upgrades in a row would hide a
 * change. */
gboolean
store_links_remember (Store *store, RunId last_rejudged, GError **error)
{
  return db_run (store, error, "DELETE FROM former_links WHERE bug IN (SELECT bug FROM links WHERE run > ?)",
                 DB_INT (last_rejudged))
         && db_script (store,
                       "WITH fresh AS MATERIALIZED (SELECT id FROM bugs EXCEPT SELECT bug FROM former_links)"
                       " INSERT INTO former_links SELECT id, NULL FROM fresh"
                       " UNION ALL SELECT bug, run FROM links WHERE bug IN fresh",
                       error);
}

gboolean
store_subject_only_rejudged (Store *store, Subject subject, RunId last_rejudged, gboolean *out_only,
                             GError **error)
{
  gint64 only = 0;
  gboolean done =
      subject.bug == 0
          ? db_get_int (store, &only, error, "SELECT max (run) <= ?2 FROM subject_runs WHERE subject = ?1",
                        DB_TEXT (subject.cluster), DB_INT (last_rejudged))
          : db_get_int (
              store, &only, error,
              "WITH former AS (SELECT run FROM former_links WHERE bug = ?1 AND run NOT NULL),"
              " present AS (SELECT run, origin FROM links WHERE bug = ?1)"
              " SELECT EXISTS (SELECT 1 FROM former_links WHERE bug = ?1)"
              " AND NOT EXISTS (SELECT 1 FROM present WHERE run > ?2)"
              " AND (EXISTS (SELECT run FROM present WHERE origin = 'text' EXCEPT SELECT run FROM former)"
              "   OR EXISTS (SELECT run FROM former EXCEPT SELECT run FROM present))",
              DB_INT (subject.bug), DB_INT (last_rejudged));
  *out_only = only != 0;
  return done;
}

json_object *
store_cluster_successors (Store *store, const char *id, GError **error)
{
  return db_rows (store, error,
                  "SELECT l.bug, count (*) AS runs FROM former_places f CROSS JOIN links l ON l.run = f.run"
                  " WHERE f.cluster = ?1 AND (l.test IS f.test OR l.test IS NULL OR f.test IS NULL)"
                  " AND NOT EXISTS (SELECT 1 FROM subject_runs WHERE subject = ?1 AND run = f.run)"
                  " GROUP BY l.bug ORDER BY 2 DESC, 1",
                  DB_TEXT (id));
}
