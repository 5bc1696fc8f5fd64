/* What real tools printed, in tests/tools/, against the failures that expected.tsv lists for each log. */
#include "bot/text/fault.h"

#include <string.h>

#define FOLDER "tests/tools/"

enum
{
  COLUMN_LOG,
  COLUMN_TEST,
  COLUMN_CAUSE,
  COLUMN_FRAME
};

/* The lines of the cause; for a test that says nothing, those that name tests. */
static char *
describe (const Fault *fault)
{
  GString *text = g_string_new (NULL);
  const Statement *cause = fault_cause (fault);
  for (guint i = 0; cause != NULL && i < cause->lines->len; i++)
    g_string_append_printf (text, "%s\n", line_at (cause->lines, i)->printed);
  for (guint i = 0; cause == NULL && i < fault->lines->len; i++)
    if (line_at (fault->lines, i)->kind == LINE_TEST)
      g_string_append_printf (text, "%s\n", line_at (fault->lines, i)->printed);
  return g_string_free (text, FALSE);
}

static gboolean
is_row (const Fault *fault, GStrv row)
{
  g_autofree char *cause = describe (fault);
  const char *function = fault->n_frames > 0 ? fault->frames[0].function : NULL;
  return (*row[COLUMN_TEST] == '\0'
          || (fault->test != NULL && strstr (fault->test, row[COLUMN_TEST]) != NULL))
         && strstr (cause, row[COLUMN_CAUSE]) != NULL
         && (*row[COLUMN_FRAME] == '\0' || g_strcmp0 (function, row[COLUMN_FRAME]) == 0);
}

static void
test_log (gconstpointer data)
{
  const GPtrArray *rows = data;
  g_autofree char *path = g_strconcat (FOLDER, ((GStrv)rows->pdata[0])[COLUMN_LOG], NULL);
  g_autofree char *text = NULL;
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_autoptr (GPtrArray) lines = lines_of_output (text);
  g_autoptr (GPtrArray) faults = faults_find (lines);

  guint tests = 0, named = 0;
  for (guint k = 0; k < faults->len; k++)
    {
      const Fault *fault = faults->pdata[k];
      g_autofree char *cause = describe (fault);
      g_test_message ("found: %s | %s | %s", fault->test, g_strdelimit (cause, "\n", '|'),
                      fault->n_frames > 0 ? fault->frames[0].function : "");
      tests += fault->test != NULL;
    }
  for (guint i = 0; i < rows->len; i++)
    {
      GStrv row = rows->pdata[i];
      gboolean is_found = FALSE;
      for (guint k = 0; k < faults->len; k++)
        is_found |= is_row (faults->pdata[k], row);
      /* Of a build's errors only the first counts, since the others often follow from it. */
      if (!is_found && (*row[COLUMN_TEST] != '\0' || i == 0))
        g_test_fail_printf ("missed: %s | %s | %s", row[COLUMN_TEST], row[COLUMN_CAUSE], row[COLUMN_FRAME]);
      named += *row[COLUMN_TEST] != '\0';
    }
  g_assert_cmpuint (tests, ==, named);
}

/* The first lines leave their start remembered as one that no rule, or only some ending, may match. */
static void
test_lines_that_start_alike (void)
{
  static const struct
  {
    const char *text;
    gboolean is_known;
  } cases[] = {
    { "test checkout::cart::adds_an_item is slow", FALSE },
    { "test checkout::cart::adds_an_item ... FAILED", TRUE },
    { "Waiting for the database to come up", FALSE },
    { "Waiting for the database Fatal error: no socket", TRUE },
    { "The following tests FAILED", TRUE },
    { "The following tests FAILX", FALSE },
    { "compilation terminated, ünd so weiter", TRUE },
    { "ninja: build stopped: sü", TRUE },
  };
  for (gsize i = 0; i < 2 * G_N_ELEMENTS (cases); i++)
    {
      gsize k = i % G_N_ELEMENTS (cases);
      g_test_message ("%s", cases[k].text);
      g_assert_cmpint (tools_recognise (cases[k].text, &(ToolLine){ 0 }), ==, cases[k].is_known);
    }
}

static char *
list_faults (const char *text)
{
  g_autoptr (GPtrArray) lines = lines_of_output (text);
  g_autoptr (GPtrArray) faults = faults_find (lines);
  GString *list = g_string_new (NULL);
  for (guint i = 0; i < faults->len; i++)
    {
      const Fault *fault = faults->pdata[i];
      g_string_append_printf (list, "%s:", fault->test);
      for (guint k = 0; k < fault->statements->len; k++)
        g_string_append_printf (list, " %s;", statement_at (fault, k)->text);
    }
  return g_string_free (list, FALSE);
}

static void
test_whose_lines (void)
{
  static const struct
  {
    const char *text, *expected;
  } cases[] = {
    { "--- FAIL: TestTax (0.00s)\n    tax_test.go:9: rate is missing\nWARNING: DATA RACE\n"
      "--- FAIL: TestCart (0.00s)\n    --- FAIL: TestCart/empty (0.00s)\n",
      "TestTax: rate is missing;TestCart/empty: DATA RACE;" },
    { " × cart > pays 5ms\n   → card was refused\n⎯⎯ Failed Tests 1 ⎯⎯\n FAIL  a.test.js > cart > pays\n"
      "TypeError: card was refused\n",
      "cart > pays: TypeError: card was refused;" },
    { "not ok 1 - pays\n  error: 'card was refused'\n  code: 'ERR_ASSERTION'\n  expected:\n    state: "
      "'paid'\n"
      "  actual:\n    state: 'failed'\n",
      "pays: card was refused;" },
    { "1) pays\nAssertionError: Expected values to be equal:\n+ actual - expected\n+   fig: 'a'\n-   fig: "
      "'b'\n"
      "  + expected - actual\n  -  \"fig\": \"a\"\n  +  \"fig\": \"b\"\n",
      "pays: AssertionError: Expected values to be equal: + fig: 'a' - fig: 'b';" },
    { "▶ cart\n  ✖ pays (1.2ms)\n    TypeError: card was refused\n✖ cart (2.5ms)\n▶ labels\n",
      "pays: TypeError: card was refused;" },
    { "[ RUN      ] Cart.Pays\ncart_test.cc:8\nExpected equality of these values:\n  state\n  \"paid\"\n",
      "Cart.Pays: Expected equality of these values: state \"paid\";" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *found = list_faults (cases[i].text);
      g_assert_cmpstr (found, ==, cases[i].expected);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/tools/lines-that-start-alike", test_lines_that_start_alike);
  g_test_add_func ("/tools/whose-lines", test_whose_lines);
  g_autofree char *table = NULL;
  g_assert_true (g_file_get_contents (FOLDER "expected.tsv", &table, NULL, NULL));
  g_auto (GStrv) lines = g_strsplit (table, "\n", -1);
  GPtrArray *rows = NULL;
  for (guint i = 1; lines[i] != NULL && *lines[i] != '\0'; i++)
    {
      GStrv row = g_strsplit (lines[i], "\t", -1);
      if (rows == NULL || !g_str_equal (((GStrv)rows->pdata[0])[COLUMN_LOG], row[COLUMN_LOG]))
        {
          g_autofree char *name = g_strconcat ("/tools/", row[COLUMN_LOG], NULL);
          rows = g_ptr_array_new_with_free_func ((GDestroyNotify)g_strfreev);
          g_test_add_data_func_full (name, rows, test_log, (GDestroyNotify)g_ptr_array_unref);
        }
      g_ptr_array_add (rows, row);
    }
  return g_test_run ();
}
