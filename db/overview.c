#include "bot/ports/store_overview.h"

#include "bot/util/clock.h"
#include "db/subject_sql.h"

/* The statements on days have the first day as ?1, and the time now as ?2. */
#define DAYS                                                                                                 \
  "WITH RECURSIVE days (day) AS (SELECT ?1 UNION ALL SELECT day + 1 FROM days WHERE day < ?2 / 86400)"
#define DATE "date (day * 86400, 'unixepoch') AS date"

/* Today's tally also holds the runs that finish after a clock that was set back. */
#define LATER_TODAY "finished > ?2 AND finished < (?2 / 86400 + 1) * 86400"
#define LATER_RUNS "(SELECT id FROM runs WHERE " LATER_TODAY ")"

json_object *
store_run_days (Store *store, gint64 first_day, gint64 now, GError **error)
{
  return db_rows (store, error,
                  DAYS
                  " SELECT " DATE ", sum (runs) AS runs, sum (failed) AS failed FROM ("
                  "  SELECT day, 0 AS runs, 0 AS failed FROM days"
                  "  UNION ALL SELECT day, runs, failed FROM run_days WHERE day BETWEEN ?1 AND ?2 / 86400"
                  "  UNION ALL SELECT ?2 / 86400, -1, -failed FROM tallied_runs WHERE run IN " LATER_RUNS ")"
                  " GROUP BY day ORDER BY day",
                  DB_INT (first_day), DB_INT (now));
}

json_object *
store_subject_days (Store *store, Subject subject, gint64 first_day, gint64 now, GError **error)
{
  g_autofree char *key = subject_key (subject);
  return db_rows (store, error,
                  DAYS " SELECT " DATE ", coalesce ((SELECT runs FROM subject_days s"
                       "   WHERE s.day = days.day AND subject = ?3), 0)"
                       "  - iif (day < ?2 / 86400, 0, (SELECT count (*) FROM runs r WHERE " LATER_TODAY
                       "   AND EXISTS (SELECT 1 FROM subject_runs WHERE run = r.id AND subject = ?3)))"
                       "  AS runs FROM days",
                  DB_INT (first_day), DB_INT (now), DB_TEXT (key));
}

gboolean
store_first_finish (Store *store, gint64 *out_time, GError **error)
{
  return db_get_int (store, out_time, error, "SELECT min (finished) FROM runs");
}

json_object *
store_top_subjects (Store *store, SubjectKind kind, gint64 first_day, gint64 now, int limit, GError **error)
{
  return db_rows (
      store, error,
      DAYS ", ranked AS MATERIALIZED (SELECT subject, sum (runs) AS runs FROM ("
           "  SELECT subject, runs FROM days CROSS JOIN subject_days USING (day)"
           "  UNION ALL SELECT subject, -1 FROM subject_runs WHERE run IN " LATER_RUNS ")"
           " GROUP BY 1 HAVING sum (runs) > 0)"
           " SELECT s.bug, s.cluster, c.title, c.mark, ranked.runs"
           " FROM ranked CROSS JOIN subjects s ON s.key = subject LEFT JOIN clusters c ON c.id = s.cluster"
           " WHERE " SUBJECT_KIND_SQL " = ?4 ORDER BY ranked.runs DESC, s.bug, s.key LIMIT ?3",
      DB_INT (first_day), DB_INT (now), DB_INT (limit), DB_INT (kind));
}

gboolean
store_failed_fix_set (Store *store, BugId bug, const FailedFix *fix, GError **error)
{
  if (fix == NULL)
    return db_run (store, error, "DELETE FROM failed_fixes WHERE from_replay = ? AND bug = ?",
                   DB_INT (clock_is_replay ()), DB_INT (bug));
  return db_run (store, error, "INSERT OR REPLACE INTO failed_fixes VALUES (?, ?, ?, ?, ?, ?)",
                 DB_INT (clock_is_replay ()), DB_INT (bug), DB_TEXT (fix->release), DB_TEXT (fix->payload),
                 DB_INT (fix->runs), DB_INT (fix->matched));
}

json_object *
store_failed_fixes (Store *store, gint64 first_day, gint64 now, int limit, GError **error)
{
  return db_rows (
      store, error,
      DAYS " SELECT bug, release, payload AS fix_payload, runs, matched FROM failed_fixes f"
           " WHERE from_replay = ?4 AND EXISTS (SELECT 1 FROM days CROSS JOIN subject_days s USING (day)"
           "   WHERE s.subject = (SELECT key FROM subjects WHERE bug = f.bug))"
           " ORDER BY matched DESC, bug LIMIT ?3",
      DB_INT (first_day), DB_INT (now), DB_INT (limit), DB_INT (clock_is_replay ()));
}

GArray *
store_open_bugs_with (Store *store, json_object *keywords, GError **error)
{
  return db_get_ints (store, error,
                      "SELECT DISTINCT bug FROM open_bug_keywords"
                      " WHERE keyword IN (SELECT lower (value) FROM json_each (?1))"
                      " ORDER BY bug DESC",
                      DB_TEXT (json_format (keywords)));
}

GArray *
store_action_ids (Store *store, json_object *states, gint64 before, int limit, GError **error)
{
  return db_get_ints (store, error,
                      "SELECT id FROM actions WHERE state IN (SELECT value FROM json_each (?1)) AND id < ?2"
                      " ORDER BY id DESC LIMIT ?3",
                      DB_TEXT (json_format (states)), DB_INT (before != 0 ? before : G_MAXINT64),
                      DB_INT (limit));
}

json_object *
store_action_stopper (Store *store, gint64 action, GError **error)
{
  return db_rows (
      store, error,
      "SELECT actor AS stopped_by, time AS \"stopped:time\" FROM audit WHERE action = ?1 AND event = 'reject'"
      " UNION ALL SELECT requested_by, sent FROM actions WHERE undoes = ?1 AND state = 'done'"
      " ORDER BY 2 LIMIT 1",
      DB_INT (action));
}
