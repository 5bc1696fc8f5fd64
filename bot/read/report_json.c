/* Reports in JSON: CTRF, Cucumber's, and the events of `go test -json`. */
#include "bot/read/report_formats.h"
#include "bot/util/error.h"

#include <string.h>

#define MILLISECOND 1e-3
#define NANOSECOND 1e-9

static const char *
text_of (json_object *object, const char *key)
{
  const char *text = json_get_string (object, key);
  return text ? text : "";
}

/* For a member that is one string or several. */
static char *
join (json_object *object, const char *key, const char *separator)
{
  g_auto (GStrv) parts = json_get_strings (object, key);
  return g_strjoinv (separator, parts);
}

static CaseOutcome
ctrf_outcome (json_object *test)
{
  const char *status = text_of (test, "status");
  if (g_str_equal (status, "passed"))
    return json_get_bool (test, "flaky") ? CASE_FLAKED : CASE_PASSED;
  return g_strv_contains ((const char *[]){ "skipped", "pending", "other", NULL }, status) ? CASE_SKIPPED
                                                                                           : CASE_FAILED;
}

gboolean
ctrf_read (char *text, TestCaseFunc func, gpointer data, GError **error)
{
  g_autoptr (json_object) report = json_parse (text, -1, error);
  json_object *results = json_get (report, "results");
  gboolean has_failure = FALSE;
  JSON_FOREACH (test, json_get (results, "tests"))
    {
      const char *message = text_of (test, "message");
      const char *trace = text_of (test, "trace");
      g_autofree char *reason = g_strconcat (strstr (trace, message) ? "" : message, "\n", trace, NULL);
      g_autofree char *suite = join (test, "suite", " > ");
      double seconds =
          json_get (test, "duration") ? json_get_real (test, "duration") * MILLISECOND : DURATION_UNKNOWN;
      has_failure |= ctrf_outcome (test) == CASE_FAILED;
      func (&(TestCase){ suite, "", text_of (test, "name"), ctrf_outcome (test), reason, seconds }, data);
    }
  if (json_get_int (json_get (results, "summary"), "failed") > 0 && !has_failure)
    return fail (error, "its totals count failures, but no test in it failed");
  return report != NULL
         && (json_get (results, "tests") != NULL || fail (error, "it holds no results.tests, as CTRF does"));
}

/* A step that is undefined or pending fails its scenario, as it fails Cucumber. */
static void
add_steps (json_object *steps, TestCase *test, GString *reason)
{
  JSON_FOREACH (step, steps)
    {
      json_object *result = json_get (step, "result");
      const char *status = text_of (result, "status");
      test->duration +=
          json_get_real (result, "duration")
          * (json_object_is_type (json_get (result, "duration"), json_type_int) ? NANOSECOND : 1);
      if (result == NULL || g_ascii_strcasecmp (status, "skipped") == 0)
        continue;
      if (g_ascii_strcasecmp (status, "passed") != 0)
        {
          g_autofree char *message = join (result, "error_message", "\n");
          g_string_append_printf (reason, "%s\n%s: %s\n", message, status, text_of (step, "name"));
          test->outcome = CASE_FAILED;
        }
      else if (test->outcome == CASE_SKIPPED && json_get (step, "name") != NULL)
        test->outcome = CASE_PASSED;
    }
}

static void
read_feature (json_object *feature, TestCaseFunc func, gpointer data)
{
  const TestCase fresh = { text_of (feature, "name"), "", "", CASE_SKIPPED };
  TestCase test = fresh;
  g_autoptr (GString) reason = g_string_new (NULL);
  JSON_FOREACH (element, json_get (feature, "elements"))
    {
      add_steps (json_get (element, "before"), &test, reason);
      add_steps (json_get (element, "steps"), &test, reason);
      add_steps (json_get (element, "after"), &test, reason);
      if (g_str_equal (text_of (element, "type"), "background"))
        continue;

      test.name = text_of (element, "name");
      test.text = reason->str;
      func (&test, data);
      test = fresh;
      g_string_truncate (reason, 0);
    }
}

gboolean
cucumber_read (char *text, TestCaseFunc func, gpointer data, GError **error)
{
  g_autoptr (json_object) features = json_parse (text, -1, error);
  JSON_FOREACH (feature, features)
    read_feature (feature, func, data);
  return features != NULL;
}

typedef struct
{
  TestCaseFunc func;
  gpointer data;
  GHashTable *outputs; /* of the tests and packages that have not ended, to a GString */
  GHashTable *failed;  /* the packages with a test that failed */
} GoRun;

static void
output_free (gpointer output)
{
  g_string_free (output, TRUE);
}

static void
read_go_event (GoRun *run, json_object *event)
{
  static const char *const endings[] = {
    [CASE_PASSED] = "pass", [CASE_FAILED] = "fail", [CASE_SKIPPED] = "skip"
  };
  const char *package = text_of (event, "Package");
  const char *test = text_of (event, "Test");
  g_autofree char *key = g_strconcat (package, " ", test, NULL);
  if (!g_hash_table_contains (run->outputs, key))
    g_hash_table_insert (run->outputs, g_strdup (key), g_string_new (NULL));
  GString *output = g_string_append (g_hash_table_lookup (run->outputs, key), text_of (event, "Output"));

  for (CaseOutcome outcome = 0; outcome < G_N_ELEMENTS (endings); outcome++)
    if (g_str_equal (text_of (event, "Action"), endings[outcome]))
      {
        /* A package that fails by itself did not build, or crashed. */
        if (*test != '\0' || (outcome == CASE_FAILED && !g_hash_table_contains (run->failed, package)))
          run->func (&(TestCase){ package, package, test, outcome, output->str,
                                  json_get_real (event, "Elapsed"), .group = 1 },
                     run->data);
        if (outcome == CASE_FAILED)
          g_hash_table_add (run->failed, g_strdup (package));
        g_hash_table_remove (run->outputs, key);
      }
}

gboolean
go_events_read (char *text, TestCaseFunc func, gpointer data, GError **error)
{
  g_autoptr (GHashTable) outputs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, output_free);
  g_autoptr (GHashTable) failed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GoRun run = { func, data, outputs, failed };
  for (char *line; (line = strsep (&text, "\n")) != NULL;)
    {
      g_autoptr (json_object) event = *line == '{' ? json_parse (line, -1, NULL) : NULL;
      if (json_get (event, "Package") != NULL)
        read_go_event (&run, event);
    }

  GHashTableIter unended;
  g_hash_table_iter_init (&unended, outputs);
  for (gpointer key; g_hash_table_iter_next (&unended, &key, NULL);)
    if (g_str_has_suffix (key, " "))
      return fail (error, "it is cut short in %s", g_strchomp (key));
  return TRUE;
}
