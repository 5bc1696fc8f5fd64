#include "bot/ports/store_collect.h"
#include "bot/ports/store_measures.h"
#include "bot/ports/store_tests.h"
#include "bot/read/run_tests.h"
#include "db/db.h"
#include "db/test_packing.h"

#include <glib/gstdio.h>

typedef struct
{
  char *folder;
  Store *store;
} Fixture;

static void
set_up (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  fixture->folder = g_dir_make_tmp (NULL, NULL);
  fixture->store = store_open (fixture->folder, NULL);
  g_assert_nonnull (fixture->store);
}

static void
tear_down (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  store_close (fixture->store);
  g_autoptr (GDir) folder = g_dir_open (fixture->folder, 0, NULL);
  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *path = g_build_filename (fixture->folder, name, NULL);
      g_unlink (path);
    }
  g_rmdir (fixture->folder);
  g_free (fixture->folder);
}

/* Each letter of @outcomes is a test, named a, b, c...: passed, Failed, skipped, flaKed, or - for none. */
static RunId
add_run (Store *store, gint64 finished, const char *outcomes)
{
  g_autofree char *build = g_strdup_printf ("%" G_GINT64_FORMAT, finished);
  g_autoptr (Run) run = run_new ("ci", "unit", build);
  run->finished = finished;
  char *none[] = { NULL };
  LogsConfig config = {
    .wrappers = none, .steps = none, .flake_suites = none, .flake_names = none, .flake_reports = none
  };
  g_autoptr (RunTests) tests = run_tests_new (&config, run);
  run_tests_set_file (tests, "junit.xml", NULL);
  static const char letters[] = "pfsk";
  for (int i = 0; outcomes[i] != '\0'; i++)
    if (outcomes[i] != '-')
      run_tests_add (&(TestCase){ "suite", "", (char[]){ (char)('a' + i), 0 },
                                  strchr (letters, outcomes[i]) - letters, "", 1 },
                     tests);

  g_autoptr (RunContent) content = run_content_new (run_tests_finish (tests, FALSE));
  run_content_set_quiet (content, run_tests_steal_quiet (tests));
  g_assert_true (store_run_add (store, run, content, NULL, NULL));
  return run->id;
}

static TestId
id_of (Store *store, const char *name)
{
  TestId test = 0;
  g_assert_true (store_test_id (store, name, &test, NULL));
  return test;
}

static TestOutcome
outcome_of (Store *store, RunId run, const char *name)
{
  g_autoptr (TestResults) results = store_run_results (store, run, NULL);
  return test_results_get (results, id_of (store, name));
}

static void
test_every_outcome (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  Store *store = fixture->store;
  const RunId ids[] = { add_run (store, 1, "ppp"), add_run (store, 2, "pfp"),
                        add_run (store, 3, "psp"), add_run (store, 4, "pkp"),
                        add_run (store, 5, "p-p"), add_run (store, 6, "p-p"),
                        add_run (store, 7, "ppp"), 99 };
  const TestOutcome right[] = { TEST_PASSED, TEST_FAILED,  TEST_SKIPPED, TEST_FLAKED,
                                TEST_ABSENT, TEST_UNKNOWN, TEST_UNKNOWN, TEST_UNKNOWN };
  g_assert_true (db_script (
      store, "UPDATE runs SET partial = 1 WHERE id = 6; DELETE FROM test_results WHERE run = 7", NULL));
  g_autoptr (GArray) runs =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (RunId)), ids, G_N_ELEMENTS (ids));
  g_autoptr (GArray) got = store_test_outcomes (store, id_of (store, "b"), runs, NULL);
  g_assert_cmpmem (got->data, got->len * sizeof (TestOutcome), right, sizeof right);
}

static void
test_rolled_back_names (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  Transaction *transaction = store_begin (fixture->store, NULL);
  add_run (fixture->store, 1, "p");
  transaction_free (transaction);
  RunId run = add_run (fixture->store, 2, "pf");
  g_assert_cmpint (outcome_of (fixture->store, run, "a"), ==, TEST_PASSED);
  g_assert_cmpint (outcome_of (fixture->store, run, "b"), ==, TEST_FAILED);
}

static void
test_pruning_by_another_connection (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  Store *store = fixture->store;
  add_run (store, 1, "pp");
  RunId kept = add_run (store, 2, "-ps");
  g_autoptr (Store) other = store_open (fixture->folder, NULL);
  gint64 count = 0;
  g_assert_true (store_runs_delete (other, 1, 10, &count, NULL) && store_runs_tidy (other, 1, NULL));
  g_assert_cmpint (id_of (store, "a"), ==, 0);
  g_assert_cmpint (outcome_of (store, kept, "b"), ==, TEST_PASSED);
  g_assert_cmpint (outcome_of (store, kept, "c"), ==, TEST_SKIPPED);
  g_assert_cmpint (outcome_of (store, add_run (store, 3, "p"), "a"), ==, TEST_PASSED);
}

/* @right has a letter for each run: whether it ran the test "a", y or n. */
static void
assert_ran (Store *store, gint64 now, const char *right)
{
  g_autoptr (TestedRuns) tested = store_tested_runs (store, "", now, FALSE, NULL);
  g_autoptr (GString) got = g_string_new (NULL);
  for (guint i = 0; i < tested->runs->len; i++)
    {
      const TestedRun *run = &g_array_index (tested->runs, TestedRun, i);
      g_string_append_c (got,
                         tested_run_coverage (run, id_of (store, "a"), TRUE) == COVERAGE_RAN ? 'y' : 'n');
    }
  g_assert_cmpstr (got->str, ==, right);
}

static void
test_kept_runs (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  Store *store = fixture->store;
  g_autoptr (Store) other = store_open (fixture->folder, NULL);
  add_run (other, 10, "pp");
  assert_ran (store, 50, "y");
  add_run (other, 90, "sp");
  add_run (other, 20, "pp");
  assert_ran (store, 50, "yy");
  assert_ran (store, 100, "yny");
  assert_ran (store, 50, "yy");
  assert_ran (store, 100, "yny");

  gint64 count = 0;
  g_assert_true (store_runs_delete (other, 10, 10, &count, NULL));
  add_run (other, 30, "sp");
  assert_ran (store, 100, "nyn");

  Transaction *transaction = store_begin (store, NULL);
  add_run (store, 40, "pp");
  assert_ran (store, 100, "nyny");
  transaction_free (transaction);
  add_run (other, 40, "sp");
  assert_ran (store, 100, "nynn");

  g_autoptr (TestedRuns) held = store_tested_runs (store, "", 100, FALSE, NULL);
  add_run (other, 50, "pp");
  assert_ran (store, 100, "nynny");
  g_assert_cmpuint (held->runs->len, ==, 4);
}

static void
test_damage (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  add_run (fixture->store, 1, "pfp");
  g_assert_true (store_check (fixture->store, NULL));
  g_assert_true (db_script (fixture->store, "UPDATE test_results SET outcomes = x'0102'", NULL));
  g_assert_false (store_check (fixture->store, NULL));
}

static void
test_packing (void)
{
  g_autoptr (TestResults) results = test_results_new ();
  for (TestId test = 1; test < 50000000; test += g_test_rand_bit () ? 1 : g_test_rand_int_range (1, 100000))
    test_results_append (results, test, g_test_rand_int_range (TEST_SKIPPED, TEST_FAILED + 1));
  g_autoptr (GBytes) frame = outcomes_pack (results);
  g_autoptr (TestResults) read = test_results_new ();
  g_assert_true (outcomes_unpack (g_bytes_get_data (frame, NULL), g_bytes_get_size (frame), read));
  g_assert_cmpmem (read->stretches->data, read->stretches->len * sizeof (TestStretch),
                   results->stretches->data, results->stretches->len * sizeof (TestStretch));

  const double times[] = { DURATION_UNKNOWN, 0, 0.001, 9.999, 10, 120.5, 86400 };
  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    g_assert_cmpfloat (time_unpack (time_pack (times[i])), ==, times[i]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/results/every-outcome", Fixture, NULL, set_up, test_every_outcome, tear_down);
  g_test_add ("/results/rolled-back-names", Fixture, NULL, set_up, test_rolled_back_names, tear_down);
  g_test_add ("/results/pruning", Fixture, NULL, set_up, test_pruning_by_another_connection, tear_down);
  g_test_add ("/results/kept-runs", Fixture, NULL, set_up, test_kept_runs, tear_down);
  g_test_add ("/results/damage", Fixture, NULL, set_up, test_damage, tear_down);
  g_test_add_func ("/results/packing", test_packing);
  return g_test_run ();
}
