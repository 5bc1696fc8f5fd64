/* Clusters that are no fault of their own. */
#include "bot/ports/store_links.h"
#include "db/db.h"

#define RUNS_EXAMINED 50
#define MIN_OTHER_FAULTS 3

/* A companion in this share of its runs may be the same fault, and does not count as another. */
#define SAME_FAULT_SHARE "0.8"

gboolean
store_cluster_is_wrapper (Store *store, const char *id, gboolean *out_wrapper, GError **error)
{
  gint64 wrapper = 0;
  gboolean done = db_get_int (
      store, &wrapper, error,
      "WITH latest AS MATERIALIZED (SELECT run, symptom FROM subject_runs WHERE subject = ?1"
      "   ORDER BY run DESC LIMIT ?2),"
      " company AS MATERIALIZED (SELECT run, subject FROM latest CROSS JOIN subject_runs USING (run)"
      "   WHERE subject <> ?1),"
      " others AS (SELECT count (*) AS runs FROM company GROUP BY subject)"
      " SELECT count (*) > 0 AND (NOT EXISTS (SELECT 1 FROM latest CROSS JOIN symptoms y ON y.id = symptom"
      "     CROSS JOIN runs r ON r.id = run WHERE NOT y.vague AND y.headline <> '' AND r.kind <> 'aggregate')"
      "   OR (count (*) = (SELECT count (DISTINCT run) FROM company) AND (SELECT count (*) FROM others) >= ?3"
      "     AND (SELECT max (runs) FROM others) < " SAME_FAULT_SHARE " * count (*) AND count (*) >= ?3))"
      " FROM latest",
      DB_TEXT (id), DB_INT (RUNS_EXAMINED), DB_INT (MIN_OTHER_FAULTS));
  *out_wrapper = wrapper != 0;
  return done;
}
