/* What else strikes the runs of a cluster. */
#include "bot/ports/store_links.h"
#include "db/db.h"

#define LATEST                                                                                               \
  "WITH latest AS MATERIALIZED (SELECT run, symptom FROM subject_runs WHERE subject = ?1"                    \
  " ORDER BY run DESC LIMIT ?2)"

json_object *
store_cluster_company (Store *store, const char *id, int runs, GError **error)
{
  return db_rows (store, error,
                  LATEST
                  " SELECT r.kind, r.pull_request, NOT y.vague AND y.headline <> '' AS \"has_cause:bool\","
                  "   (SELECT json_group_array (subject) FROM subject_runs o"
                  "     WHERE o.run = r.id AND subject <> ?1) AS \"others:json\""
                  " FROM latest CROSS JOIN runs r ON r.id = run LEFT JOIN symptoms y ON y.id = symptom",
                  DB_TEXT (id), DB_INT (runs));
}

gboolean
store_cluster_spared_runs (Store *store, const char *id, int runs, Count *out_count, GError **error)
{
  g_autoptr (Query) query =
      db_query (store,
                LATEST ", jobs AS (SELECT DISTINCT job FROM latest CROSS JOIN runs r ON r.id = run)"
                       " SELECT count (*), total (EXISTS (SELECT 1 FROM subject_runs WHERE run = r.id))"
                       " FROM jobs CROSS JOIN runs r ON r.id IN"
                       "   (SELECT id FROM runs WHERE job = jobs.job ORDER BY finished DESC LIMIT ?2)"
                       " WHERE NOT EXISTS (SELECT 1 FROM subject_runs WHERE subject = ?1 AND run = r.id)",
                DB_TEXT (id), DB_INT (runs));
  if (db_next (query))
    *out_count = (Count){ (int)db_int (query, 0), (int)db_int (query, 1) };
  return db_finish (query, error);
}
