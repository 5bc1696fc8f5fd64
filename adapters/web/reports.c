/* The weekly reports. None is stored: each is written from the runs when it is asked for. */
#include "adapters/web/views.h"
#include "bot/ports/store_overview.h"
#include "bot/report/report.h"

#define MAX_WEEKS 106
#define LAST_DAY 6

gboolean
reports_view (const Visit *visit, GError **error)
{
  const ReportConfig *config = &visit->bot->config->report;
  gint64 first_finish = 0;
  if (!store_first_finish (visit->bot->store, &first_finish, error))
    return FALSE;

  json_object *weeks = json_put_array (visit->view, "weeks");
  for (Week week = week_containing (config, visit->bot->now);
       first_finish != 0 && week.end > first_finish && json_length (weeks) < MAX_WEEKS;
       week = week_before (config, week))
    {
      g_autofree char *first_day = NULL, *last_day = NULL;
      week_day (config, week, 0, &first_day);
      week_day (config, week, LAST_DAY, &last_day);
      json_object *row = json_append_object (weeks);
      json_put_string (row, "week", week.name);
      json_put_string (row, "first_day", first_day);
      json_put_string (row, "last_day", last_day);
      json_put_bool (row, "complete", week.end <= visit->bot->now);
    }
  return TRUE;
}

gboolean
report_view (const Visit *visit, GError **error)
{
  Week week;
  return week_parse (&visit->bot->config->report, visit->name, &week, error)
         && visit_put (visit, "report", report_facts (visit->bot, week, error));
}

static gboolean
put_document (const Visit *visit, const char *format, GError **error)
{
  g_autofree char *document =
      report_view (visit, error) ? report_render (visit->bot, json_get (visit->view, "report"), format, error)
                                 : NULL;
  json_put_string (visit->view, "document", document);
  return document != NULL;
}

gboolean
report_html_view (const Visit *visit, GError **error)
{
  return put_document (visit, "html", error);
}

gboolean
report_markdown_view (const Visit *visit, GError **error)
{
  return put_document (visit, "markdown", error);
}

gboolean
report_csv_view (const Visit *visit, GError **error)
{
  return put_document (visit, "csv", error);
}

gboolean
report_json_view (const Visit *visit, GError **error)
{
  if (!report_view (visit, error))
    return FALSE;
  json_put_string (visit->view, "document", json_format_pretty (json_get (visit->view, "report")));
  return TRUE;
}
