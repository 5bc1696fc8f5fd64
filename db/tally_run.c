#include "db/tally_run.h"

#include "bot/model/run_rule.h"
#include "bot/util/clock.h"
#include "db/db.h"

gboolean
db_tally_run (Store *store, const Run *run, GError **error)
{
  if (!run_is_counted (run))
    return TRUE;

  gboolean failed = run_has_failed (run);
  gint64 job = 0, usual_tests = 0;
  if (!db_get_int (store, &job, error,
                   "INSERT INTO tally_jobs (release, job, variants, usual_tests) SELECT release, job, "
                   "variants, ?2 FROM runs WHERE id = ?1"
                   " ON CONFLICT DO UPDATE SET usual_tests = iif (?2, ?2, usual_tests) RETURNING id",
                   DB_INT (run->id), DB_INT (failed ? 0 : run->tests))
      || !db_get_int (store, &usual_tests, error, "SELECT usual_tests FROM tally_jobs WHERE id = ?",
                      DB_INT (job)))
    return FALSE;

  gboolean has_payload = run->payload != NULL && *run->payload != '\0';
  gint64 started = run->started > 0 ? run->started : run->finished;
  gint64 tally = 0;
  if (!db_get_int (store, &tally, error,
                   "INSERT INTO tallies (job, payload, from_payload, day, first_started) VALUES (?, ifnull "
                   "(?, ''), ifnull (?, ''), ?, ?)"
                   " ON CONFLICT DO UPDATE SET first_started = min (first_started, excluded.first_started) "
                   "RETURNING id",
                   DB_INT (job), DB_TEXT (run->payload), DB_TEXT (run->from_payload),
                   DB_INT (has_payload ? 0 : run->finished / DAY), DB_INT (started)))
    return FALSE;

  /* `passed` serves the mean time of passing runs, so it leaves out those whose start is not known. */
  return db_run (store, error,
                 "INSERT INTO tallied_runs (run, tally, finished, seconds, blind, passed, failed) VALUES (?, "
                 "?, ?, ?, ?, ?, ?)",
                 DB_INT (run->id), DB_INT (tally), DB_INT (run->finished),
                 DB_INT (MAX (run->finished - started, 0)), DB_INT (run_is_blind (run, (int)usual_tests)),
                 DB_INT (!failed && run->started > 0), DB_INT (failed));
}
