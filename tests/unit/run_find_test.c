#include "bot/ports/store_runs.h"
#include "bot/util/error.h"
#include "db/db.h"

#define JENKINS "https://ci.example.com/job/team%20a/job/unit/7/"

static void
test_references (void)
{
  static const struct
  {
    const char *reference;
    RunId id; /* 0 for an error */
    ErrorCode code;
  } cases[] = {
    { "1234", 1 },
    { "e2e/1234", 1 },
    { "https://prow.example.com/view/gs/results/logs/e2e/1234#1:build-log.txt%3A7", 1 },
    { "https://storage.example.com/results/logs/e2e/1234/artifacts/7/junit.xml", 1 },
    { "unit/7", 2 },
    { "team a/unit/7", 3 },
    { JENKINS, 3 },
    { JENKINS "console?start=0", 3 },
    { "7", 0, ERROR_USAGE },
    { "other-e2e/1234", 0, ERROR_NOT_FOUND },
    { "e2e/123", 0, ERROR_NOT_FOUND },
    { "", 0, ERROR_NOT_FOUND },
  };
  g_autoptr (Store) store = store_open (g_get_user_state_dir (), NULL);
  g_assert_true (
      db_script (store,
                 "INSERT INTO runs (id, source, job, build, url, result, finished) VALUES"
                 " (1, 's', 'e2e', '1234', NULL, 'failure', 1), (2, 's', 'unit', '7', NULL, 'success', 1),"
                 " (3, 's', 'team a/unit', '7', '" JENKINS "', 'success', 1)",
                 NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (Run) run = store_run_find (store, cases[i].reference, &error);
      g_test_message ("%s", cases[i].reference);
      g_assert_cmpint (run ? run->id : 0, ==, cases[i].id);
      g_assert_true (run != NULL || error_is (error, cases[i].code));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/run-find/references", test_references);
  return g_test_run ();
}
