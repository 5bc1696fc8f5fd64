/* Storing a run's results. */
#include "db/db.h"
#include "db/frame.h"
#include "db/test_packing.h"
#include "db/tests.h"

/* Of each job. Enough for a median that one slow machine does not move. */
#define TIMED_RUNS 5

/* A run's results while they are gathered, by TestId. */
typedef struct
{
  TestId end;
  guint8 *outcomes;
  PackedTime *times;
  gboolean is_whole;
} Sheet;

static void
note_outcome (Sheet *sheet, TestId test, TestOutcome outcome)
{
  if (test < sheet->end)
    sheet->outcomes[test] = MAX (sheet->outcomes[test], outcome);
}

static void
note_time (TestId test, PackedTime time, gpointer data)
{
  Sheet *sheet = data;
  if (test < sheet->end)
    sheet->times[test] = MAX (sheet->times[test], time);
}

static gboolean
note_failures (Store *store, RunId run, Sheet *sheet, GError **error)
{
  g_autoptr (Query) row = db_query (store, "SELECT test, flake FROM failures WHERE run = ?", DB_INT (run));
  while (db_next (row))
    note_outcome (sheet, db_int (row, 0), db_int (row, 1) ? TEST_FLAKED : TEST_FAILED);
  return db_finish (row, error);
}

/* Its failures were worked out anew, but a file gives way only to one that ran all its tests. */
static gboolean
note_earlier (Store *store, RunId earlier, Sheet *sheet, GError **error)
{
  gint64 was_whole = FALSE;
  if (!db_get_int (store, &was_whole, error, "SELECT whole FROM test_results WHERE run = ?",
                   DB_INT (earlier)))
    return FALSE;
  g_autoptr (TestResults) results = store_run_results (store, earlier, error);
  if (results == NULL)
    return FALSE;

  sheet->is_whole &= was_whole != 0;
  for (guint i = 0; i < results->stretches->len; i++)
    {
      const TestStretch *stretch = &g_array_index (results->stretches, TestStretch, i);
      for (guint j = 0; stretch->outcome <= TEST_PASSED && j < stretch->count; j++)
        note_outcome (sheet, stretch->first + j, stretch->outcome);
    }
  return test_times_walk (store, earlier, results, note_time, sheet, error);
}

static gboolean
insert_times (Store *store, const Run *run, RunId earlier, GBytes *times, GError **error)
{
  return db_run (store, error, "INSERT INTO test_times (run, job, finished, times) VALUES (?, ?, ?, ?)",
                 DB_INT (run->id), DB_TEXT (run->job), DB_INT (run->finished), DB_FRAME (times))
         && db_run (
             store, error,
             "DELETE FROM test_times WHERE run IN (SELECT run FROM test_times WHERE job = ? AND run <> ?"
             " ORDER BY finished DESC, run DESC LIMIT -1 OFFSET " G_STRINGIFY (TIMED_RUNS) ")",
             DB_TEXT (run->job), DB_INT (earlier));
}

static gboolean
insert_sheet (Store *store, const Run *run, RunId earlier, const Sheet *sheet, GError **error)
{
  g_autoptr (TestResults) results = test_results_new ();
  g_autofree PackedTime *times = g_new (PackedTime, sheet->end);
  gsize passes = 0;
  for (TestId test = 0; test < sheet->end; test++)
    {
      if (sheet->outcomes[test] != TEST_UNKNOWN)
        test_results_append (results, test, sheet->outcomes[test]);
      if (sheet->outcomes[test] == TEST_PASSED)
        times[passes++] = GUINT16_TO_LE (sheet->times[test]);
    }

  g_autoptr (GBytes) outcomes = outcomes_pack (results);
  if (!db_run (store, error, "INSERT INTO test_results (run, whole, outcomes) VALUES (?, ?, ?)",
               DB_INT (run->id), DB_INT (sheet->is_whole), DB_FRAME (outcomes)))
    return FALSE;

  g_autoptr (GBytes) bytes = g_bytes_new_static (times, passes * sizeof *times);
  return passes == 0 || run->kind == RUN_PRESUBMIT || insert_times (store, run, earlier, bytes, error);
}

gboolean
test_results_add (Store *store, const Run *run, const QuietCases *quiet, RunId earlier, GError **error)
{
  guint count = quiet ? quiet->cases->len : 0;
  g_autofree TestId *tests = g_new (TestId, count + 1);
  if (count > 0 && !tests_add_quiet (store, quiet, tests, error))
    return FALSE;
  TestId last = 0;
  if (!db_get_int (store, &last, error, "SELECT max (id) FROM tests"))
    return FALSE;

  g_autofree guint8 *outcomes = g_new0 (guint8, last + 1);
  g_autofree PackedTime *times = g_new0 (PackedTime, last + 1);
  Sheet sheet = { last + 1, outcomes, times, .is_whole = quiet != NULL && !quiet->is_cut };
  for (guint i = 0; i < count; i++)
    {
      const QuietCase *each = &g_array_index (quiet->cases, QuietCase, i);
      note_outcome (&sheet, tests[i], each->outcome);
      if (each->outcome == TEST_PASSED)
        note_time (tests[i], time_pack (each->seconds), &sheet);
    }
  return note_failures (store, run->id, &sheet, error)
         && (earlier == 0 || note_earlier (store, earlier, &sheet, error))
         && insert_sheet (store, run, earlier, &sheet, error);
}
