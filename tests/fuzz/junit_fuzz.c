/* Any bytes give valid text, and the same counts however they are split into pieces. */
#include "bot/ports/reports.h"
#include "bot/read/clean.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static void
check_case (const TestCase *test, G_GNUC_UNUSED gpointer data)
{
  g_autofree char *text = clean_and_redact (test->text);
  g_assert (g_utf8_validate (text, -1, NULL) && strchr (text, '\033') == NULL);
  g_assert (g_utf8_validate (test->name, -1, NULL));
  g_assert (test->duration >= 0 || test->duration == DURATION_UNKNOWN);
}

static ReportTotals
parse (const guint8 *data, size_t size, size_t piece)
{
  ReportParser *parser = report_parser_new (check_case, NULL);
  for (size_t at = 0; at < size; at += piece)
    report_parser_feed (parser, (const char *)data + at, MIN (piece, size - at));
  return report_parser_finish (parser);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  ReportTotals whole = parse (data, size, size);
  ReportTotals split = parse (data, size, 1 + size % 23);
  g_assert (whole.failed + whole.skipped <= whole.cases);
  g_assert ((whole.damage == NULL) == (split.damage == NULL));
  g_assert (whole.damage != NULL || (whole.cases == split.cases && whole.failed == split.failed));
  g_free (whole.damage);
  g_free (split.damage);
  return 0;
}
