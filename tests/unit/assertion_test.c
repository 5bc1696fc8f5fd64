/* Three faults in the same tests, as real runners print them, must not pass for one another. */
#include "bot/text/same.h"
#include "tests/unit/log_folder.h"

#define FOLDER "tests/tools/assertions/"

/* Of the named tests. */
static GPtrArray *
faults_of_run (const char *log)
{
  g_autoptr (GPtrArray) lines = lines_of_output (log);
  GPtrArray *faults = faults_find (lines);
  for (guint i = faults->len; i-- > 0;)
    if (((const Fault *)faults->pdata[i])->test == NULL)
      g_ptr_array_remove_index (faults, i);
  g_assert_cmpuint (faults->len, >=, 2);
  return faults;
}

static void
compare_runs (const char *first, const char *second)
{
  g_autoptr (GPtrArray) ours = faults_of_run (first);
  g_autoptr (GPtrArray) theirs = faults_of_run (second);
  for (guint i = 0; i < ours->len; i++)
    for (guint k = 0; k < theirs->len; k++)
      {
        const Fault *one = ours->pdata[i], *other = theirs->pdata[k];
        gboolean is_same = faults_same (one, other);
        if (first == second ? i == k && !is_same : is_same)
          g_test_fail_printf ("%s and %s: %s", one->test, other->test, is_same ? "the same" : "not the same");
      }
}

static void
test_runner (gconstpointer path)
{
  g_autofree char *text = NULL;
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_auto (GStrv) runs = g_strsplit (text, "\f\n", -1);
  g_assert_cmpuint (g_strv_length (runs), ==, 3);
  for (guint i = 0; runs[i] != NULL; i++)
    for (guint k = i; runs[k] != NULL; k++)
      compare_runs (runs[i], runs[k]);
}

#define ORDER_HEAD "AssertionError: expected { id: 7, …(6) } to deeply equal { id: 7, …(6) }\n"
#define ORDER_DIFF(got)                                                                                      \
  ORDER_HEAD "- Expected\n+ Received\n  {\n    \"id\": 7,\n-   \"total\": 140,\n+   \"total\": " got         \
             ",\n  }\n"

static void
test_quotations (void)
{
  static const struct
  {
    const char *run, *quoted;
    Sameness sameness;
  } cases[] = {
    { ORDER_DIFF ("14"), ORDER_HEAD, SAME_FAILURE },
    { ORDER_DIFF ("14"), ORDER_HEAD "-   \"total\": 140,\n+   \"total\": 14,", SAME_FAILURE },
    { ORDER_DIFF ("14"), ORDER_DIFF ("0"), SAME_BUT_VALUES },
    { "AssertionError: assert 'pear tart' == 'plum tart with cream'", "E   assert 'pear tart' == 'plum ta...",
      SAME_FAILURE },
    { "Load() = \"/tmp/goXyAbCd/rates.csv is empty\", want \"\"",
      "Load() = \"/tmp/goRsTuVw/rates.csv is empty\", want \"\"", SAME_FAILURE },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Fault) run = fault_read ("order", cases[i].run);
      g_autoptr (Fault) quoted = fault_read ("order", cases[i].quoted);
      g_test_message ("%s", cases[i].quoted);
      g_assert_cmpint (faults_compare (run, quoted, TIE_UNKNOWN).sameness, ==, cases[i].sameness);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test_for_each_log ("/assertion/", FOLDER, test_runner);
  g_test_add_func ("/assertion/quotations", test_quotations);
  return g_test_run ();
}
