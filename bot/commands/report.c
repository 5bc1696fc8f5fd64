#include "bot/report/report.h"
#include "bot/commands/command.h"
#include "bot/util/error.h"

static json_object *
report_run (Bot *bot, json_object *args, GError **error)
{
  const ReportConfig *config = &bot->config->report;
  Week week = week_before (config, week_containing (config, bot->now));
  if (json_get_string (args, "week") != NULL
      && !week_parse (config, json_get_string (args, "week"), &week, error))
    return NULL;
  if (week.start > bot->now)
    return fail_null_with (error, ERROR_USAGE, "week %s has not begun", week.name);

  g_autoptr (json_object) facts = report_facts (bot, week, error);
  g_autofree char *document =
      facts ? report_render (bot, facts, json_get_string (args, "format"), error) : NULL;
  if (document == NULL)
    return NULL;
  json_put_string (facts, "document", document);
  return g_steal_pointer (&facts);
}

static const Param params[] = { { "week", PARAM_TEXT },
                                { "format", PARAM_TEXT, .fallback = "markdown" },
                                { 0 } };
const Command command_report = { "report", report_run, params };
