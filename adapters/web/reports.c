/* The weekly reports. None is stored: each is written from the runs when it is asked for. */
#include "adapters/web/visit.h"
#include "bot/report/report.h"
#include "bot/report/stored_weeks.h"

gboolean
reports_page (const Visit *visit, GError **error)
{
  return visit_put (visit, "weeks", stored_weeks (visit->bot, error));
}

gboolean
report_page (const Visit *visit, GError **error)
{
  Week week;
  return week_parse (&visit->bot->config->report, visit->name, &week, error)
         && visit_put (visit, "report", report_facts (visit->bot, week, error));
}

static gboolean
put_document (const Visit *visit, const char *format, GError **error)
{
  g_autofree char *document =
      report_page (visit, error) ? report_render (visit->bot, json_get (visit->view, "report"), format, error)
                                 : NULL;
  json_put_string (visit->view, "document", document);
  return document != NULL;
}

gboolean
report_html_page (const Visit *visit, GError **error)
{
  return put_document (visit, "html", error);
}

gboolean
report_markdown_page (const Visit *visit, GError **error)
{
  return put_document (visit, "markdown", error);
}

gboolean
report_csv_page (const Visit *visit, GError **error)
{
  return put_document (visit, "csv", error);
}

gboolean
report_json_page (const Visit *visit, GError **error)
{
  if (!report_page (visit, error))
    return FALSE;
  json_put_string (visit->view, "document", json_format_pretty (json_get (visit->view, "report")));
  return TRUE;
}
