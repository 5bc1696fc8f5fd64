#include "bot/report/stored_weeks.h"

#include "bot/ports/store_overview.h"
#include "bot/report/week.h"

#define MAX_WEEKS 106
#define LAST_DAY 6

json_object *
stored_weeks (Bot *bot, GError **error)
{
  const ReportConfig *config = &bot->config->report;
  gint64 first_finish = 0;
  if (!store_first_finish (bot->store, &first_finish, error))
    return NULL;

  json_object *weeks = json_object_new_array ();
  for (Week week = week_containing (config, bot->now);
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
      json_put_bool (row, "complete", week.end <= bot->now);
    }
  return weeks;
}
