#include "adapters/junit/dotnet.h"

#include "adapters/junit/duration.h"
#include "adapters/junit/elements.h"
#include "bot/read/excerpt.h"

#include <string.h>

typedef struct
{
  const char *root;
  const char *test; /* the element of a case */
  const char *name; /* and its attributes */
  const char *outcome;
  const char *seconds;
  const char *summary; /* an element with the outcome of many cases */
} Dialect;

static const Dialect dialects[] = {
  { "TestRun", "UnitTestResult", "testName", "outcome", "duration", "ResultSummary" },
  { "test-run", "test-case", "fullname", "result", "duration", "test-suite" },
  { "test-results", "test-case", "name", "result", "time", "test-suite" },
  { "assemblies", "test", "name", "result", "time", "error" },
};

struct Dotnet
{
  const Dialect *dialect;
  TestCaseFunc func;
  gpointer data;
  ReportTotals *totals;
  char *name; /* of the open case, or NULL */
  TestCase test;
  Excerpt *reason;
  gboolean in_reason;
  gboolean claims_failures;
};

Dotnet *
dotnet_new (const char *root, TestCaseFunc func, gpointer data, ReportTotals *totals)
{
  for (gsize i = 0; i < G_N_ELEMENTS (dialects); i++)
    if (g_str_equal (root, dialects[i].root))
      {
        Dotnet dotnet = { &dialects[i], func, data, totals, .reason = excerpt_new (REPORT_MAX_TEXT) };
        totals->is_document = totals->is_report = TRUE;
        return g_memdup2 (&dotnet, sizeof dotnet);
      }
  return NULL;
}

void
dotnet_free (Dotnet *dotnet)
{
  excerpt_free (dotnet->reason);
  g_free (dotnet->name);
  g_free (dotnet);
}

/* What is not known to be harmless, such as Error, Timeout or Aborted, is a failure. */
static CaseOutcome
outcome_of (const char *word)
{
  static const char *const passed[] = { "Passed",    "Pass",    "Success",
                                        "Completed", "Warning", "PassedButRunAborted",
                                        NULL };
  static const char *const skipped[] = { "Skipped", "Skip",         "Ignored", "NotExecuted",
                                         "NotRun",  "Inconclusive", "Pending", NULL };
  if (g_strv_contains (passed, word))
    return CASE_PASSED;
  return g_strv_contains (skipped, word) ? CASE_SKIPPED : CASE_FAILED;
}

/* TRX writes hours, minutes and seconds. */
static double
seconds_of (const char *text)
{
  double minutes = 0;
  for (const char *colon; (colon = strchr (text, ':')) != NULL; text = colon + 1)
    minutes = minutes * 60 + (double)g_ascii_strtoull (text, NULL, 10);
  double seconds = junit_duration (text);
  return seconds < 0 ? DURATION_UNKNOWN : minutes * 60 + seconds;
}

static void
close_case (Dotnet *dotnet)
{
  if (dotnet->name == NULL)
    return;
  g_autoptr (GString) text = g_string_new (NULL);
  excerpt_append_to (dotnet->reason, text);
  dotnet->test.text = g_strstrip (text->str);
  report_totals_count (dotnet->totals, &dotnet->test);
  dotnet->func (&dotnet->test, dotnet->data);
  g_clear_pointer (&dotnet->name, g_free);
  dotnet->in_reason = FALSE;
}

static gboolean
is_reason (const char *name)
{
  return g_ascii_strcasecmp (name, "message") == 0 || g_str_equal (name, "StackTrace")
         || g_str_equal (name, "stack-trace");
}

void
dotnet_open (Dotnet *dotnet, const char *name, const char **attributes)
{
  const Dialect *dialect = dotnet->dialect;
  const char *outcome = element_attribute (attributes, dialect->outcome);
  if (g_str_equal (name, dialect->test))
    {
      close_case (dotnet);
      const char *test = element_attribute (attributes, dialect->name);
      dotnet->name = g_strdup (*test != '\0' ? test : element_attribute (attributes, "name"));
      dotnet->test = (TestCase){ "", "", dotnet->name, outcome_of (outcome),
                                 .duration = seconds_of (element_attribute (attributes, dialect->seconds)) };
      excerpt_clear (dotnet->reason);
    }
  else if (dotnet->name != NULL)
    dotnet->in_reason |= is_reason (name);
  else if (g_str_equal (name, dialect->summary) && (*outcome != '\0' || g_str_equal (name, "error")))
    dotnet->claims_failures |= outcome_of (outcome) == CASE_FAILED;
  else
    dotnet->claims_failures |= g_ascii_strtoll (element_attribute (attributes, "failed"), NULL, 10) > 0;
}

void
dotnet_close (Dotnet *dotnet, const char *name)
{
  if (g_str_equal (name, dotnet->dialect->test))
    close_case (dotnet);
  else if (is_reason (name))
    {
      dotnet_text (dotnet, "\n", 1);
      dotnet->in_reason = FALSE;
    }
}

void
dotnet_text (Dotnet *dotnet, const char *text, gsize length)
{
  if (dotnet->in_reason)
    excerpt_add (dotnet->reason, text, length);
}

gboolean
dotnet_finish (Dotnet *dotnet)
{
  close_case (dotnet);
  return !dotnet->claims_failures || dotnet->totals->failed > 0;
}
