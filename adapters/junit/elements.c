#include "adapters/junit/elements.h"

#include "adapters/junit/duration.h"
#include "adapters/junit/reason.h"
#include "bot/read/excerpt.h"

#include <string.h>

struct Elements
{
  TestCaseFunc func;
  gpointer data;
  ReportTotals *totals;
  GPtrArray *suites; /* the names of those that are open */
  guint suites_opened;
  gboolean claims_failures;
  gboolean shows_failure;

  gboolean in_case;
  gboolean is_suite_error; /* the open case stands for an error outside any case */
  TestCase test;
  CaseOutcome stated; /* by its attribute, which holds where no element says more */
  GString *name;
  GString *class_name;
  GString *message; /* of the open failure */
  Excerpt *body;    /* of the open failure */
  gboolean has_body;
  Excerpt *reasons; /* of the failures that are closed */
  Excerpt *output;
  Excerpt *sink; /* @body or @output, while their element is open */
  GString *scratch;
};

Elements *
elements_new (TestCaseFunc func, gpointer data, ReportTotals *totals)
{
  Elements *elements = g_new (Elements, 1);
  *elements = (Elements){
    .func = func,
    .data = data,
    .totals = totals,
    .suites = g_ptr_array_new_with_free_func (g_free),
    .name = g_string_new (NULL),
    .class_name = g_string_new (NULL),
    .message = g_string_new (NULL),
    .body = excerpt_new (REPORT_MAX_TEXT),
    .reasons = excerpt_new (REPORT_MAX_TEXT + REPORT_MAX_TEXT / 8), /* a body that is cut is not cut again */
    .output = excerpt_new (REPORT_MAX_TEXT),
    .scratch = g_string_new (NULL),
  };
  return elements;
}

void
elements_free (Elements *elements)
{
  g_ptr_array_unref (elements->suites);
  g_string_free (elements->name, TRUE);
  g_string_free (elements->class_name, TRUE);
  g_string_free (elements->message, TRUE);
  g_string_free (elements->scratch, TRUE);
  excerpt_free (elements->body);
  excerpt_free (elements->reasons);
  excerpt_free (elements->output);
  g_free (elements);
}

/* Ignores letter case and a namespace prefix. */
static gboolean
is (const char *name, const char *wanted)
{
  const char *colon = strchr (name, ':');
  return g_ascii_strcasecmp (colon ? colon + 1 : name, wanted) == 0;
}

static gboolean
is_failure (const char *name)
{
  return is (name, "failure") || is (name, "error");
}

static gboolean
is_flaky_failure (const char *name)
{
  return is (name, "flakyFailure") || is (name, "flakyError");
}

const char *
element_attribute (const char **attributes, const char *name)
{
  for (; *attributes != NULL; attributes += 2)
    if (is (attributes[0], name))
      return attributes[1];
  return "";
}

static const char *
suite_name (const Elements *elements)
{
  return elements->suites->len > 0 ? elements->suites->pdata[elements->suites->len - 1] : "";
}

/* GoogleTest and CTest mark a disabled test by an attribute alone. */
static CaseOutcome
outcome_of_status (const char *status)
{
  if (is (status, "notrun") || is (status, "disabled") || is (status, "skipped"))
    return CASE_SKIPPED;
  return is (status, "failed") || is (status, "fail") || is_failure (status) ? CASE_FAILED : CASE_PASSED;
}

static void
open_case (Elements *elements, const char **attributes)
{
  elements->totals->is_report = elements->in_case = TRUE;
  elements->is_suite_error = elements->has_body = FALSE;
  g_string_assign (elements->name, element_attribute (attributes, "name"));
  g_string_assign (elements->class_name, element_attribute (attributes, "classname"));
  /* Node gives every case this class. A Python module of that name is a real one. */
  if (g_str_equal (elements->class_name->str, "test") && strcasestr (elements->name->str, "test_") == NULL)
    g_string_truncate (elements->class_name, 0);
  excerpt_clear (elements->reasons);
  excerpt_clear (elements->output);
  elements->stated = outcome_of_status (element_attribute (attributes, "status"));
  elements->test = (TestCase){
    .duration = junit_duration (element_attribute (attributes, "time")),
    .informing = g_ascii_strcasecmp (element_attribute (attributes, "lifecycle"), "informing") == 0,
  };
}

static void
open_failure (Elements *elements, CaseOutcome outcome, const char **attributes)
{
  if (elements->test.outcome != CASE_FAILED)
    elements->test.outcome = outcome;
  const char *message = element_attribute (attributes, "message");
  g_string_assign (elements->message, *message != '\0' ? message : element_attribute (attributes, "type"));
  excerpt_clear (elements->body);
  elements->sink = elements->body;
}

static void
add_reason (Elements *elements, const char *text)
{
  if (*text == '\0')
    return;
  excerpt_add (elements->reasons, text, strlen (text));
  excerpt_add (elements->reasons, "\n", 1);
}

/* Most producers repeat the message in the body. */
static void
close_failure (Elements *elements)
{
  excerpt_append_to (elements->body, g_string_truncate (elements->scratch, 0));
  char *body = g_strstrip (elements->scratch->str);
  const char *message = g_strstrip (elements->message->str);
  if (!reason_unwrap (body) && !reason_repeats (body, message))
    add_reason (elements, message);
  add_reason (elements, body);
  elements->has_body |= reason_says_why (body);
  elements->sink = NULL;
}

static void
close_case (Elements *elements)
{
  if (elements->sink == elements->body)
    close_failure (elements);

  TestCase *test = &elements->test;
  if (!elements->is_suite_error)
    report_totals_count (elements->totals, test);
  if (test->outcome == CASE_PASSED)
    test->outcome = elements->stated;
  elements->shows_failure |= test->outcome == CASE_FAILED || test->outcome == CASE_FLAKED;

  excerpt_append_to (elements->reasons, g_string_truncate (elements->scratch, 0));
  /* CTest and Bazel say only "Failed", and leave the reason in the output. */
  if ((test->outcome == CASE_FAILED || test->outcome == CASE_FLAKED) && !elements->has_body)
    excerpt_append_to (elements->output, elements->scratch);
  test->text = g_strstrip (elements->scratch->str);
  test->group = elements->suites_opened + 1;
  test->suite = suite_name (elements);
  test->class_name = elements->class_name->str;
  test->name = elements->name->str;
  elements->func (test, elements->data);
  elements->in_case = FALSE;
  elements->sink = NULL;
}

static void
open_inside_case (Elements *elements, const char *name, const char **attributes)
{
  if (elements->sink != NULL)
    return;
  if (is_failure (name) || is_flaky_failure (name))
    open_failure (elements, is_failure (name) ? CASE_FAILED : CASE_FLAKED, attributes);
  else if (is (name, "skipped") && elements->test.outcome != CASE_FAILED)
    elements->test.outcome = CASE_SKIPPED;
  else if (is (name, "system-out") || is (name, "system-err"))
    elements->sink = elements->output;
}

static void
open_suite (Elements *elements, const char **attributes)
{
  const char *name = element_attribute (attributes, "name");
  elements->suites_opened++;
  g_ptr_array_add (elements->suites, g_strdup (*name != '\0' ? name : suite_name (elements)));
}

static gboolean
is_positive (const char *number)
{
  return g_ascii_strtoll (number, NULL, 10) > 0;
}

static void
note_root (ReportTotals *totals, const char *name, const char **attributes)
{
  /* Cobertura and Clover, JaCoCo, Checkstyle, Maven's Failsafe, and TestNG's two. */
  static const char *const companions[] = { "coverage",       "report", "checkstyle", "failsafe-summary",
                                            "testng-results", "suite",  NULL };
  totals->is_document = TRUE;
  totals->is_companion = g_strv_contains (companions, name);
  totals->counts_failures =
      g_str_equal (name, "testng-results") && is_positive (element_attribute (attributes, "failed"));
}

void
elements_open (Elements *elements, const char *name, const char **attributes)
{
  if (!elements->totals->is_document)
    note_root (elements->totals, name, attributes);

  if (is (name, "testcase"))
    {
      if (elements->in_case)
        close_case (elements);
      open_case (elements, attributes);
    }
  else if (elements->in_case)
    open_inside_case (elements, name, attributes);
  else if (is (name, "testsuite") || is (name, "testsuites"))
    {
      elements->totals->is_report = TRUE;
      elements->claims_failures |= is_positive (element_attribute (attributes, "failures"))
                                   || is_positive (element_attribute (attributes, "errors"));
      if (is (name, "testsuite"))
        open_suite (elements, attributes);
    }
  else if (is_failure (name) && elements->suites->len > 0)
    {
      open_case (elements, (const char *[]){ "name", suite_name (elements), NULL });
      open_failure (elements, CASE_FAILED, attributes);
      elements->is_suite_error = TRUE;
    }
}

void
elements_close (Elements *elements, const char *name)
{
  if (!elements->in_case)
    {
      if (is (name, "testsuite") && elements->suites->len > 0)
        g_ptr_array_remove_index (elements->suites, elements->suites->len - 1);
    }
  else if (elements->is_suite_error ? is_failure (name) : is (name, "testcase"))
    close_case (elements);
  else if (elements->sink == elements->body && (is_failure (name) || is_flaky_failure (name)))
    close_failure (elements);
  else if (elements->sink == elements->output && (is (name, "system-out") || is (name, "system-err")))
    {
      excerpt_add (elements->output, "\n", 1);
      elements->sink = NULL;
    }
}

void
elements_text (Elements *elements, const char *text, gsize length)
{
  if (elements->sink != NULL)
    excerpt_add (elements->sink, text, length);
}

void
elements_abandon_case (Elements *elements)
{
  if (elements->in_case && elements->test.outcome == CASE_FAILED)
    close_case (elements);
  elements->in_case = FALSE;
  elements->sink = NULL;
}

guint
elements_open_suites (const Elements *elements)
{
  return elements->suites->len;
}

gboolean
elements_lack_failures (const Elements *elements)
{
  return elements->claims_failures && elements->totals->cases == 0;
}

gboolean
elements_hide_failures (const Elements *elements)
{
  return elements->claims_failures && elements->totals->cases > 0 && !elements->shows_failure;
}
