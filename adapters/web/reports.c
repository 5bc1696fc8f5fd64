/* The weekly reports. None is stored: each is written from the runs when it is asked for. */
#include "adapters/web/visit.h"
#include "bot/report/report.h"
#include "bot/report/stored_weeks.h"

gboolean
reports_page (const Visit *visit, GError **error)
{
  return visit_put (visit, "weeks", stored_weeks (visit->bot, error));
}

static gboolean
put_report (const Visit *visit, GError **error)
{
  Week week;
  return week_parse (&visit->bot->config->report, visit->name, &week, error)
         && visit_put (visit, "report", report_facts (visit->bot, week, error));
}

/* The table of rates mixes jobs, which have a page, with releases and variants. */
gboolean
report_page (const Visit *visit, GError **error)
{
  if (!put_report (visit, error))
    return FALSE;
  json_object *report = json_get (visit->view, "report");
  JSON_FOREACH (job, json_get (report, "jobs"))
    {
      json_put_bool (job, "is_job", TRUE);
      JSON_FOREACH (row, json_get (report, "notable"))
        if (json_object_equal (json_get (row, "name"), json_get (job, "name")))
          json_put_bool (row, "is_job", TRUE);
    }
  return TRUE;
}

static gboolean
put_document (const Visit *visit, const char *format, GError **error)
{
  g_autofree char *document =
      put_report (visit, error) ? report_render (visit->bot, json_get (visit->view, "report"), format, error)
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
  if (!put_report (visit, error))
    return FALSE;
  json_put_string (visit->view, "document", json_format_pretty (json_get (visit->view, "report")));
  return TRUE;
}
