#include "bot/ports/store_news.h"

#include "db/db.h"

#define RECENT_RUNS "runs r CROSS JOIN tallied_runs t ON t.run = r.id"
#define IN_TIME "r.finished > ?1 AND r.finished <= ?2"
#define RUNS_OF_JOB " FROM " RECENT_RUNS " WHERE r.job = j.job AND r.release = j.release AND r.finished <= ?2"
#define LATEST " ORDER BY r.finished DESC, r.id DESC LIMIT 1"

json_object *
store_failing_jobs (Store *store, gint64 since, gint64 now, GError **error)
{
  return db_rows (store, error,
                  "SELECT job, release FROM (SELECT DISTINCT job, release FROM tally_jobs) AS j"
                  " WHERE (SELECT t.failed" RUNS_OF_JOB " AND r.finished > ?1" LATEST ")"
                  " AND (SELECT t.failed" RUNS_OF_JOB LATEST " OFFSET 1) ORDER BY job, release",
                  DB_INT (since), DB_INT (now));
}

json_object *
store_job_history (Store *store, const char *job, const char *release, gint64 now, int limit, GError **error)
{
  return db_rows (
      store, error,
      "SELECT r.id AS run, r.finished, t.failed AS \"failed:bool\" FROM " RECENT_RUNS
      " WHERE r.job = ? AND r.release = ? AND r.finished <= ? ORDER BY r.finished DESC, r.id DESC LIMIT ?",
      DB_TEXT (job), DB_TEXT (release), DB_INT (now), DB_INT (limit));
}

json_object *
store_new_subjects (Store *store, gint64 since, gint64 now, GError **error)
{
  return db_rows (
      store, error,
      "SELECT s.bug, s.cluster, recent.runs FROM (SELECT subject, count (*) AS runs FROM " RECENT_RUNS
      "   CROSS JOIN subject_runs l ON l.run = r.id WHERE " IN_TIME " GROUP BY subject) AS recent"
      " CROSS JOIN subjects s ON s.key = recent.subject"
      " WHERE recent.runs > 1 AND (SELECT min (finished) FROM runs) <= ?1"
      " AND NOT EXISTS (SELECT 1 FROM subject_runs l CROSS JOIN tallied_runs t ON t.run = l.run"
      "   WHERE l.subject = s.key AND t.finished <= ?1)"
      " AND (SELECT mark FROM clusters WHERE id = s.key) IS NULL ORDER BY recent.runs DESC, s.bug, s.key",
      DB_INT (since), DB_INT (now));
}

json_object *
store_rejected_payloads (Store *store, gint64 since, gint64 now, GError **error)
{
  return db_rows (
      store, error,
      "SELECT name, created AS \"created:time\" FROM payloads WHERE phase = 'rejected' AND created <= ?2"
      " AND (created > ?1 OR name IN (SELECT payload FROM runs r WHERE " IN_TIME "))"
      " ORDER BY payloads.created DESC",
      DB_INT (since), DB_INT (now));
}

GArray *
store_bugs_maybe_fixed (Store *store, gint64 since, gint64 now, GError **error)
{
  return db_get_ints (
      store, error,
      "SELECT bug FROM subjects WHERE bug > 0 AND runs > 0 AND bug IN ("
      " SELECT bug FROM change_bugs CROSS JOIN changes c ON c.id = change WHERE merged > ?1 AND merged <= ?2"
      " UNION ALL SELECT bug FROM bug_fixes"
      " UNION ALL SELECT id FROM bugs WHERE state_since > ?1 AND state_since > unixepoch (fields ->> "
      "'created'))"
      " ORDER BY runs DESC, bug",
      DB_INT (since), DB_INT (now));
}
