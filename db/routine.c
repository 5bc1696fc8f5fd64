/* Routine lines, and forgetting what was derived. */
#include "bot/ports/store_symptoms.h"
#include "bot/util/clock.h"
#include "db/db.h"

gboolean
store_routine_has (Store *store, LineHash line, gboolean *out_routine, GError **error)
{
  gint64 routine = 0;
  gboolean done =
      db_get_int (store, &routine, error, "SELECT routine FROM routine_lines WHERE hash = ?", DB_INT (line));
  *out_routine = routine != 0;
  return done;
}

static gboolean
discount_line (Store *store, LineHash line, GError **error)
{
  return db_run (store, error,
                 "INSERT OR REPLACE INTO unsettled_runs SELECT run, 0 FROM findings f WHERE symptom = ? AND"
                 " (bug IS NOT NULL OR EXISTS (SELECT 1 FROM cluster_runs WHERE run = f.run AND symptom = "
                 "f.symptom))",
                 DB_INT (line))
         && db_run (store, error, "DELETE FROM symptoms WHERE id = ? AND test IS NULL", DB_INT (line))
         && db_run (store, error, "UPDATE symptoms SET decided = 0 WHERE main_line = ? AND test IS NOT NULL",
                    DB_INT (line))
         && db_run (
             store, error,
             "UPDATE symptoms SET decided = 0 WHERE id IN (SELECT symptom FROM candidates WHERE line = ?)",
             DB_INT (line));
}

gboolean
store_routine_add (Store *store, LineHash line, int needed, gint64 now, gboolean *out_routine, GError **error)
{
  if (!store_routine_has (store, line, out_routine, error))
    return FALSE;
  if (*out_routine)
    return db_run (store, error, "UPDATE routine_lines SET seen = ?2 WHERE hash = ?1 AND seen < ?3",
                   DB_INT (line), DB_INT (now), DB_INT (now - DAY));

  return db_run (store, error,
                 "INSERT INTO routine_lines VALUES (?1, 1, 1 >= ?2, ?3) ON CONFLICT DO UPDATE"
                 " SET passes = passes + 1, routine = passes + 1 >= ?2, seen = ?3",
                 DB_INT (line), DB_INT (needed), DB_INT (now))
         && store_routine_has (store, line, out_routine, error)
         && (!*out_routine || discount_line (store, line, error));
}

gboolean
store_passing_logs_count (Store *store, int limit, gint64 *out_count, GError **error)
{
  return db_get_int (
      store, out_count, error,
      "SELECT count (*) FROM (SELECT 1 FROM runs WHERE result = 'success' AND has_logs LIMIT ?)",
      DB_INT (limit));
}

gboolean
store_triage_prune (Store *store, gint64 before, GError **error)
{
  return db_run (store, error, "DELETE FROM routine_lines WHERE seen < ?", DB_INT (before))
         && db_run (store, error,
                    "WITH unused AS MATERIALIZED (SELECT id FROM clusters c"
                    "  WHERE merged_into IS NULL AND mark IS NULL"
                    "  AND NOT EXISTS (SELECT 1 FROM cluster_runs WHERE cluster = c.id)"
                    "  AND NOT EXISTS (SELECT 1 FROM symptoms WHERE cluster = c.id)"
                    "  AND id NOT IN (SELECT coalesce (k.merged_into, k.id) FROM verdicts v"
                    "    JOIN clusters k ON k.id = v.cluster))"
                    " DELETE FROM clusters WHERE coalesce (merged_into, id) IN unused")
         && db_run (
             store, error,
             "DELETE FROM subjects WHERE bug = 0 AND runs = 0 AND cluster NOT IN (SELECT id FROM clusters)");
}

gboolean
store_triage_reset (Store *store, GError **error)
{
  return db_script (store,
                    "DELETE FROM symptoms; DELETE FROM routine_lines; DELETE FROM cluster_keys;"
                    " UPDATE clusters SET cause = NULL",
                    error);
}
