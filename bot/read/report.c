#include "bot/read/report.h"

ReportTotals
report_read (FileReader *reader, TestCaseFunc func, gpointer data)
{
  g_autoptr (GError) error = NULL;
  ReportParser *parser = report_parser_new (func, data);
  const GString *piece;
  while ((piece = file_reader_next (reader, &error)) != NULL)
    if (!report_parser_feed (parser, piece->str, piece->len))
      break;

  ReportTotals totals = report_parser_finish (parser);
  if (error != NULL)
    {
      g_free (totals.damage);
      totals.damage = g_strdup (error->message);
    }
  return totals;
}
