#include "bot/read/report.h"

#include "bot/read/excerpt.h"
#include "bot/read/report_formats.h"
#include "bot/util/glob.h"

#define XML_ROOT "\\s*+(?:<[?!](?:--.*?--|[^>]*+)>\\s*+)*+<(?:\\w++:)?"
#define OBJECT "\\s*+\\{"
#define HAS(key) "(?=.*?\"" key "\" ?:)"

typedef struct
{
  const char *name;
  char opening;        /* its first character, or 0 for any; it spares compiling most patterns */
  const char *pattern; /* of the file's start */
  const char *glob;    /* that its name must match too, or NULL */
  gboolean (*read) (char *text, TestCaseFunc func, gpointer data, GError **error);
  const char *advice; /* for a format that is not read */
  gboolean is_log_too;
} Format;

/* The first that fits. Those with no reader and no advice go to the XML parser. */
static const Format formats[] = {
  { "Qt Test", '<', XML_ROOT "TestCase [^>]*+>\\s*+<Environment", .advice = "-o FILE,junitxml" },
  { "Allure", '<', XML_ROOT "test-suite [^>]*allure", .advice = "the test runner's own reporter" },
  { "CppUnit", '<', XML_ROOT "TestRun>\\s*+<FailedTests", .advice = "an XSLT to JUnit" },
  { "XML", '<',
    "(?:\\s*+(?=<).*?<testsuite|" XML_ROOT "(?:TestRun|test-run|test-results|assemblies)[\\s>])" },
  { "TAP", 0, "\\s*+(?:#[^\\n]*+\\n\\s*+)*+(?:TAP version \\d|1\\.\\.\\d++\\s|(?:not )?ok 1\\s)", NULL,
    tap_read, .is_log_too = TRUE },
  { "TAP", 0, "", "*.tap", tap_read, .is_log_too = TRUE },
  { "CTRF", '{', OBJECT HAS ("results") "(?=.*?\"CTRF\"|" HAS ("tool") HAS ("tests") ")", NULL, ctrf_read },
  { "Cucumber", '[', "\\s*+\\[\\s*+\\{" HAS ("elements") HAS ("(?:keyword|steps|before)"), NULL,
    cucumber_read },
  { "CTRF", '{', "", "*ctrf*.json", ctrf_read },
  { "Cucumber", '[', "", "*cucumber*.json", cucumber_read },
  { "go test", '{', "\\{(?:\"(?:Time|ImportPath)\":\"[^\"]*+\",)?\"Action\":", "*.*json*", go_events_read,
    .is_log_too = TRUE },
  { "Robot Framework", '<', XML_ROOT "robot\\s[^>]*generator", .advice = "--xunit" },
  { "CTest", '<', XML_ROOT "Site\\s.*?<Testing>", .advice = "--output-junit" },
  { "Catch2", '<', XML_ROOT "(?:Catch|Catch2TestRun|doctest)[\\s>]", .advice = "its junit reporter" },
  { "Boost.Test", '<', XML_ROOT "(?:TestLog|TestResult)>", .advice = "--log_format=JUNIT" },
  { "xUnit.net 1", '<', XML_ROOT "assembly\\s[^>]*\\sfailed=", .advice = "a JUnit logger" },
  { "Open Test Reporting", '<', XML_ROOT "(?:events|execution)\\s[^>]*opentest4j",
    .advice = "the legacy XML reporter" },
  { "subunit", 0, "", "*.subunit", .advice = "subunit2junitxml" },
  { "libtest", '{', OBJECT " ?\"type\": ?\"suite\", ?\"event\":", .advice = "cargo nextest" },
  { "Dart", '{', OBJECT "\"protocolVersion\":" HAS ("runnerVersion"), .advice = "junitreport" },
  { "Jest", '{', OBJECT HAS ("numFailedTests"), .advice = "jest-junit, or Vitest's junit reporter" },
  { "Mocha", '{', OBJECT HAS ("stats") HAS ("passes") HAS ("failures"), .advice = "mocha-junit-reporter" },
  { "Playwright", '{', OBJECT HAS ("config") HAS ("rootDir") HAS ("suites"), .advice = "--reporter=junit" },
  { "pytest", '{', OBJECT "(?:" HAS ("exitcode") HAS ("summary") "|" HAS ("\\$report_type") ")",
    .advice = "--junitxml" },
  { "RSpec", '{', OBJECT HAS ("examples") HAS ("full_description"), .advice = "rspec_junit_formatter" },
  { "GoogleTest", '{', OBJECT HAS ("testsuites") HAS ("failures"), .advice = "--gtest_output=xml" },
  { "Ginkgo", '[', "\\s*+\\[\\s*+\\{" HAS ("SuiteSucceeded"), .advice = "--junit-report" },
  { "Allure", '{', OBJECT HAS ("status") HAS ("uuid"), "*-result.json",
    .advice = "the test runner's own reporter" },
  { "Cucumber Messages", '{', OBJECT "\"meta\":" HAS ("protocolVersion"), .advice = "its junit formatter" },
};

static const Format *
find_format (const char *name, const char *start)
{
  static GRegex *regexes[G_N_ELEMENTS (formats)];
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      if (formats[i].opening != 0 && formats[i].opening != start[strspn (start, " \t\r\n")])
        continue;
      if (g_once_init_enter (&regexes[i]))
        g_once_init_leave (
            &regexes[i],
            g_regex_new (formats[i].pattern, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL));
      char *globs[] = { (char *)formats[i].glob, NULL };
      if ((*globs == NULL || glob_find_path (globs, name) >= 0) && g_regex_match (regexes[i], start, 0, NULL))
        return &formats[i];
    }
  return NULL;
}

FileContent
report_recognise (const char *name, const char *start)
{
  const Format *format = find_format (name, start);
  if (format == NULL)
    return CONTENT_UNKNOWN;
  return format->is_log_too || format->advice != NULL ? CONTENT_REPORT_AND_LOG : CONTENT_REPORT;
}

static ReportTotals
read_xml (FileReader *reader, const GString *piece, TestCaseFunc func, gpointer data, GError **error)
{
  ReportParser *parser = report_parser_new (func, data);
  while (piece != NULL && report_parser_feed (parser, piece->str, piece->len))
    piece = file_reader_next (reader, error);
  return report_parser_finish (parser);
}

typedef struct
{
  TestCaseFunc func;
  gpointer data;
  ReportTotals totals;
} Counter;

static void
count_case (const TestCase *test, gpointer data)
{
  Counter *counter = data;
  g_autofree char *text = excerpt_of (test->text, REPORT_MAX_TEXT);
  TestCase shortened = *test;
  shortened.text = g_strstrip (text);
  report_totals_count (&counter->totals, test);
  counter->func (&shortened, counter->data);
}

static ReportTotals
read_whole (FileReader *reader, const GString *piece, const Format *format, Counter counter, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (; piece != NULL && text->len <= REPORT_MAX_WHOLE; piece = file_reader_next (reader, error))
    g_string_append_len (text, piece->str, piece->len);
  for (gsize i = 0; i < text->len; i++)
    if (text->str[i] == '\0')
      text->str[i] = ' ';

  g_autoptr (GError) fault = NULL;
  counter.totals.is_report = TRUE;
  format->read (text->str, count_case, &counter, &fault);
  if (text->len > REPORT_MAX_WHOLE)
    counter.totals.damage = g_strdup_printf ("larger than the limit of 64 MiB for a %s report", format->name);
  else if (fault != NULL)
    counter.totals.damage = g_strdup (fault->message);
  return counter.totals;
}

ReportTotals
report_read (FileReader *reader, const char *name, TestCaseFunc func, gpointer data)
{
  g_autoptr (GError) error = NULL;
  const GString *start = file_reader_next (reader, &error);
  const Format *format = start ? find_format (name, start->str) : NULL;
  ReportTotals totals = { 0 };
  if (format != NULL && format->advice != NULL)
    totals.damage =
        g_strdup_printf ("regbot does not read this format of %s; write JUnit XML in its place, with %s",
                         format->name, format->advice);
  else if (format != NULL && format->read != NULL)
    totals = read_whole (reader, start, format, (Counter){ func, data }, &error);
  else if (start != NULL && (*start->str == '{' || *start->str == '[') && strstr (name, ".json") != NULL)
    totals.is_companion = totals.is_document = TRUE;
  else
    totals = read_xml (reader, start, func, data, &error);

  totals.is_refused = error != NULL || (format != NULL && format->advice != NULL);
  if (error != NULL)
    {
      g_free (totals.damage);
      totals.damage = g_strdup (error->message);
    }
  return totals;
}
