#include "bot/ports/store_report.h"
#include "bot/ports/store_settle.h"
#include "db/subject_sql.h"

/* What bot/model/run_rule.h decided of the row of `runs`. */
#define COUNTS "EXISTS (SELECT 1 FROM tallied_runs t WHERE t.run = runs.id)"
#define COUNTED COUNTS " AND finished >= ?1 AND finished < ?2"
#define FAILED "(SELECT t.failed FROM tallied_runs t WHERE t.run = runs.id)"
#define LINKED "EXISTS (SELECT 1 FROM links WHERE run = runs.id)"

json_object *
store_report_jobs (Store *store, gint64 previous_start, gint64 start, gint64 end, GError **error)
{
  return db_rows (store, error,
                  "SELECT job, release, variants AS \"variants:json\","
                  "  sum(finished >= ?3) AS runs, sum(finished >= ?3 AND " FAILED ") AS failed,"
                  "  sum(finished < ?3) AS previous_runs, sum(finished < ?3 AND " FAILED
                  ") AS previous_failed"
                  " FROM runs WHERE " COUNTED " GROUP BY job, variants",
                  DB_INT (previous_start), DB_INT (end), DB_INT (start));
}

json_object *
store_report_totals (Store *store, gint64 start, gint64 end, GError **error)
{
  g_autoptr (json_object) rows = db_rows (
      store, error,
      "SELECT count(*) AS runs, count(*) FILTER (WHERE " FAILED ") AS failed,"
      "  count(*) FILTER (WHERE " FAILED " AND " LINKED ") AS by_bug,"
      "  count(*) FILTER (WHERE " FAILED " AND NOT " LINKED " AND EXISTS (SELECT 1 FROM subject_runs"
      "    JOIN clusters ON clusters.id = subject WHERE run = runs.id AND mark IS NOT NULL)) AS by_mark,"
      "  count(*) FILTER (WHERE " FAILED
      " AND (id > coalesce((SELECT value FROM named_values WHERE key = ?3), 0)"
      "    OR id IN (SELECT run FROM unsettled_runs))) AS unmatched"
      " FROM runs WHERE " COUNTED,
      DB_INT (start), DB_INT (end), DB_TEXT (TRIAGE_READ_CURSOR));
  return json_object_get (json_at (rows, 0));
}

json_object *
store_report_subjects (Store *store, SubjectKind kind, gint64 previous_start, gint64 start, gint64 end,
                       GError **error)
{
  return db_rows (
      store, error,
      "WITH struck AS MATERIALIZED (SELECT subject, sum(finished >= ?3) AS runs,"
      "    count(DISTINCT job) FILTER (WHERE finished >= ?3) AS jobs, sum(finished < ?3) AS previous_runs"
      "  FROM runs CROSS JOIN subject_runs ON run = runs.id"
      "  WHERE (bug NOT NULL) = ?5 AND " COUNTED " GROUP BY subject)"
      " SELECT s.bug, s.cluster, struck.runs, jobs, previous_runs,"
      "  EXISTS (SELECT 1 FROM subject_runs old JOIN runs ON runs.id = old.run"
      "    WHERE old.subject = s.key AND " COUNTS " AND finished < ?3) AS \"earlier:bool\""
      " FROM struck CROSS JOIN subjects s ON s.key = struck.subject WHERE " SUBJECT_KIND_SQL " = ?4"
      " ORDER BY struck.runs DESC, s.bug, s.key",
      DB_INT (previous_start), DB_INT (end), DB_INT (start), DB_INT (kind), DB_INT (kind == SUBJECTS_BUGS));
}

json_object *
store_report_closed_bugs (Store *store, gint64 start, gint64 end, GError **error)
{
  return db_rows (store, error,
                  "SELECT id AS bug, 0 AS runs, 0 AS previous_runs,"
                  "  EXISTS (SELECT 1 FROM links WHERE bug = bugs.id) AS \"seen:bool\""
                  " FROM bugs WHERE accessible AND NOT is_open AND state_since >= ?1 AND state_since < ?2"
                  " ORDER BY 4 DESC, id",
                  DB_INT (start), DB_INT (end));
}

json_object *
store_report_payloads (Store *store, gint64 start, gint64 end, GError **error)
{
  return db_rows (store, error,
                  "SELECT payload, (SELECT phase FROM payloads WHERE name = payload) AS phase,"
                  "  count(*) AS runs, sum(" FAILED ") AS failed"
                  " FROM runs WHERE " COUNTED " AND payload <> '' GROUP BY +payload"
                  " ORDER BY avg(" FAILED ") DESC, 3 DESC, max(finished) DESC",
                  DB_INT (start), DB_INT (end));
}

json_object *
store_report_causes (Store *store, const char *payload, gint64 start, gint64 end, GError **error)
{
  return db_rows (
      store, error,
      "WITH failed AS (SELECT id FROM runs WHERE payload = ?3 AND " COUNTED " AND " FAILED ")"
      " SELECT bug, cluster, count(*) AS runs FROM subject_runs WHERE run IN failed GROUP BY +subject"
      " ORDER BY 3 DESC, 2, 1",
      DB_INT (start), DB_INT (end), DB_TEXT (payload));
}

json_object *
store_report_flakes (Store *store, gint64 start, gint64 end, int min_runs, int limit, GError **error)
{
  return db_rows (
      store, error,
      "WITH flaked AS (SELECT DISTINCT test, run, job FROM runs CROSS JOIN failures ON run = runs.id"
      "    WHERE " COUNTED " AND flake AND NOT wrapper ORDER BY test, run),"
      "  by_test AS (SELECT test, count(*) AS runs, count(DISTINCT job) AS jobs,"
      "    group_concat(run) AS run_ids FROM flaked GROUP BY test HAVING count(*) >= ?4)"
      " SELECT min(name) AS test, runs, jobs, count(*) - 1 AS others"
      " FROM by_test JOIN tests ON id = by_test.test GROUP BY run_ids ORDER BY 2 DESC, 1 LIMIT ?3",
      DB_INT (start), DB_INT (end), DB_INT (limit), DB_INT (min_runs));
}
