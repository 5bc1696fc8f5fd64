/* Reading runs' results. */
#include "bot/util/error.h"
#include "db/connection.h"
#include "db/test_packing.h"
#include "db/tests.h"

/* @row has the outcomes, or NULL, and whether they are whole. */
static TestOutcome
read_others (Query *row)
{
  return db_int (row, 1) ? TEST_ABSENT : TEST_UNKNOWN;
}

static gboolean
read_stretches (Store *store, Query *row, TestResults *results, GError **error)
{
  gsize size = 0;
  gconstpointer frame = db_blob (row, 0, &size);
  g_array_set_size (results->stretches, 0);
  return frame == NULL || outcomes_unpack (frame, size, results)
         || db_fail_damaged (store, "a run's test results cannot be read", error);
}

TestResults *
store_run_results (Store *store, RunId run, GError **error)
{
  g_autoptr (TestResults) results = test_results_new ();
  g_autoptr (Query) row = db_query (
      store, "SELECT outcomes, " RESULTS_ARE_WHOLE " FROM test_results x WHERE run = ?", DB_INT (run));
  if (db_next (row))
    {
      results->others = read_others (row);
      if (!read_stretches (store, row, results, error))
        return NULL;
    }
  return db_finish (row, error) ? g_steal_pointer (&results) : NULL;
}

/* A job's runs often end like one of its last few, so those are kept unpacked. */
#define RECENT_FRAMES 16

typedef struct
{
  GBytes *frames[RECENT_FRAMES];
  TestResults *results[RECENT_FRAMES];
  guint unpacked;
} RecentFrames;

static void
recent_frames_clear (RecentFrames *recent)
{
  for (guint i = 0; i < RECENT_FRAMES; i++)
    {
      g_clear_pointer (&recent->frames[i], g_bytes_unref);
      g_clear_pointer (&recent->results[i], test_results_free);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RecentFrames, recent_frames_clear)

/* Borrowed from @recent. */
static TestResults *
recall_results (Store *store, Query *row, RecentFrames *recent, GError **error)
{
  gsize size = 0;
  gconstpointer bytes = db_blob (row, 0, &size);
  g_autoptr (GBytes) frame = g_bytes_new (bytes, size);
  for (guint i = 0; i < MIN (recent->unpacked, RECENT_FRAMES); i++)
    if (g_bytes_equal (recent->frames[i], frame))
      return recent->results[i];

  guint place = recent->unpacked++ % RECENT_FRAMES;
  g_bytes_unref (recent->frames[place]);
  recent->frames[place] = g_steal_pointer (&frame);
  if (recent->results[place] == NULL)
    recent->results[place] = test_results_new ();
  return read_stretches (store, row, recent->results[place], error) ? recent->results[place] : NULL;
}

gboolean
store_results_walk (Store *store, GArray *runs, TestResultsFunc func, gpointer data, GError **error)
{
  g_auto (RecentFrames) recent = { 0 };
  g_autoptr (json_object) ids = json_from_ints (runs);
  g_autoptr (Query) row = db_query (store,
                                    "SELECT outcomes, " RESULTS_ARE_WHOLE ", key FROM json_each (?)"
                                    " LEFT JOIN test_results x ON run = value",
                                    DB_TEXT (json_format (ids)));
  while (db_next (row))
    {
      TestResults *results = recall_results (store, row, &recent, error);
      if (results == NULL)
        return FALSE;
      results->others = read_others (row);
      func (db_int (row, 2), results, data);
    }
  return db_finish (row, error);
}

typedef struct
{
  TestId test;
  GArray *outcomes;
} OneTest;

static void
add_outcome (G_GNUC_UNUSED guint index, const TestResults *results, gpointer data)
{
  OneTest *one = data;
  TestOutcome outcome = test_results_get (results, one->test);
  g_array_append_val (one->outcomes, outcome);
}

GArray *
store_test_outcomes (Store *store, TestId test, GArray *runs, GError **error)
{
  g_autoptr (GArray) outcomes = g_array_sized_new (FALSE, FALSE, sizeof (TestOutcome), runs->len);
  if (!store_results_walk (store, runs, add_outcome, &(OneTest){ test, outcomes }, error))
    return NULL;
  return g_steal_pointer (&outcomes);
}

gboolean
test_results_check (Store *store, GError **error)
{
  g_autoptr (GArray) runs = db_get_ints (store, error, "SELECT run FROM test_results");
  g_autoptr (GArray) outcomes = runs ? store_test_outcomes (store, 0, runs, error) : NULL;
  return outcomes != NULL;
}

gboolean
test_times_walk (Store *store, RunId run, const TestResults *results, TestTimeFunc func, gpointer data,
                 GError **error)
{
  g_autoptr (Query) row = db_query (store, "SELECT times FROM test_times WHERE run = ?", DB_INT (run));
  gsize size = 0;
  const guint8 *times = db_next (row) ? db_blob (row, 0, &size) : NULL;
  gsize at = 0;
  for (guint i = 0; times != NULL && i < results->stretches->len; i++)
    {
      const TestStretch *stretch = &g_array_index (results->stretches, TestStretch, i);
      for (guint j = 0; stretch->outcome == TEST_PASSED && j < stretch->count && at + 1 < size; j++, at += 2)
        {
          PackedTime time = times[at] | times[at + 1] << 8;
          if (time != TIME_UNKNOWN)
            func (stretch->first + j, time, data);
        }
    }
  return db_finish (row, error);
}

typedef struct
{
  TestId only;
  GPtrArray *times; /* by TestId: an array of PackedTime, or NULL */
} Samples;

static void
times_free (gpointer times)
{
  if (times != NULL)
    g_array_unref (times);
}

static void
add_sample (TestId test, PackedTime time, gpointer data)
{
  Samples *samples = data;
  if (samples->only != 0 && test != samples->only)
    return;
  if (test >= samples->times->len)
    g_ptr_array_set_size (samples->times, (int)test + 1);
  if (samples->times->pdata[test] == NULL)
    samples->times->pdata[test] = g_array_new (FALSE, FALSE, sizeof time);
  g_array_append_val (samples->times->pdata[test], time);
}

/* Finds it bit by bit, which is quicker than sorting. */
static double
median (GArray *times)
{
  if (times == NULL)
    return DURATION_UNKNOWN;
  PackedTime found = 0;
  for (PackedTime bit = 1 << 15; bit > 0; bit >>= 1)
    {
      guint below = 0;
      for (guint i = 0; i < times->len; i++)
        below += g_array_index (times, PackedTime, i) < (found | bit);
      if (below <= (times->len - 1) / 2)
        found |= bit;
    }
  return time_unpack (found);
}

GArray *
store_test_usual_seconds (Store *store, GArray *runs, TestId only, GError **error)
{
  g_autoptr (json_object) ids = json_from_ints (runs);
  g_autoptr (GArray) timed =
      db_get_ints (store, error, "SELECT run FROM json_each (?) CROSS JOIN test_times ON run = value",
                   DB_TEXT (json_format (ids)));
  if (timed == NULL)
    return NULL;

  g_autoptr (GPtrArray) samples = g_ptr_array_new_with_free_func (times_free);
  for (guint i = 0; i < timed->len; i++)
    {
      RunId run = g_array_index (timed, RunId, i);
      g_autoptr (TestResults) results = store_run_results (store, run, error);
      if (results == NULL
          || !test_times_walk (store, run, results, add_sample, &(Samples){ only, samples }, error))
        return NULL;
    }

  GArray *seconds = g_array_sized_new (FALSE, FALSE, sizeof (double), samples->len);
  for (guint i = 0; i < samples->len; i++)
    g_array_append_vals (seconds, &(double){ median (samples->pdata[i]) }, 1);
  return seconds;
}
