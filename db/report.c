#include "bot/ports/store_report.h"
#include "bot/ports/store_settle.h"
#include "db/db.h"

#define COUNTED                                                                                              \
  "result <> 'aborted' AND kind IN ('periodic', 'postsubmit') AND finished >= ?1 AND finished < ?2"
#define FAILED "result <> 'success'"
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
      "  count(*) FILTER (WHERE " FAILED " AND NOT " LINKED " AND EXISTS (SELECT 1 FROM cluster_runs"
      "    JOIN clusters ON clusters.id = cluster WHERE run = runs.id AND mark IS NOT NULL)) AS by_mark,"
      "  count(*) FILTER (WHERE " FAILED
      " AND (id > coalesce((SELECT value FROM named_values WHERE key = ?3), 0)"
      "    OR id IN (SELECT run FROM unsettled_runs))) AS unmatched"
      " FROM runs WHERE " COUNTED,
      DB_INT (start), DB_INT (end), DB_TEXT (TRIAGE_READ_CURSOR));
  return json_object_get (json_at (rows, 0));
}

json_object *
store_report_bugs (Store *store, gint64 previous_start, gint64 start, gint64 end, GError **error)
{
  return db_rows (store, error,
                  "SELECT bug, sum(finished >= ?3) AS runs, sum(finished < ?3) AS previous_runs,"
                  "  EXISTS (SELECT 1 FROM links old JOIN runs ON runs.id = old.run"
                  "    WHERE old.bug = links.bug AND finished < ?3) AS \"earlier:bool\""
                  " FROM runs CROSS JOIN links ON run = runs.id WHERE " COUNTED
                  " GROUP BY bug ORDER BY 2 DESC, bug",
                  DB_INT (previous_start), DB_INT (end), DB_INT (start));
}
