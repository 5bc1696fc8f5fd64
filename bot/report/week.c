#include "bot/report/week.h"

#include "bot/util/clock.h"
#include "bot/util/error.h"

/* By the calendar, since not every day has 24 hours, and not every day has a midnight. */
static GDateTime *
local_day (const ReportConfig *config, gint64 time, int days_from_monday, int hour, int minute)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_identifier (config->time_zone);
  g_autoptr (GDateTime) utc = g_date_time_new_from_unix_utc (time);
  g_autoptr (GDateTime) local = g_date_time_to_timezone (utc, zone);
  g_autoptr (GDateTime) day =
      g_date_time_add_days (local, days_from_monday + 1 - g_date_time_get_day_of_week (local));
  return g_date_time_new (zone, g_date_time_get_year (day), g_date_time_get_month (day),
                          g_date_time_get_day_of_month (day), hour, minute, 0);
}

Week
week_containing (const ReportConfig *config, gint64 time)
{
  char *colon = NULL;
  int hour = (int)g_ascii_strtoll (config->time, &colon, 10);
  g_autoptr (GDateTime) start = local_day (config, time, 0, 0, 0);
  g_autoptr (GDateTime) end = local_day (config, time, 7, 0, 0);
  g_autoptr (GDateTime) due =
      local_day (config, time, 7 + config->day, hour, (int)g_ascii_strtoll (colon + 1, NULL, 10));
  Week week = { g_date_time_to_unix (start), g_date_time_to_unix (end), g_date_time_to_unix (due) };
  g_snprintf (week.name, sizeof week.name, "%d-W%02d", g_date_time_get_week_numbering_year (start),
              g_date_time_get_week_of_year (start));
  return week;
}

Week
week_before (const ReportConfig *config, Week week)
{
  return week_containing (config, week.start - DAY);
}

gboolean
week_parse (const ReportConfig *config, const char *text, Week *out_week, GError **error)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_identifier (config->time_zone);
  g_autofree char *capitals = g_ascii_strup (text, -1);
  g_autofree char *noon = g_strconcat (capitals, strchr (capitals, 'W') ? "-4" : "", "T12:00:00", NULL);
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (noon, zone);
  if (time == NULL || g_date_time_get_year (time) < 1971 || g_date_time_get_year (time) > 9000)
    return fail_with (error, ERROR_USAGE, "'%s' is not a week; write it as 2020-W39, or give a date in it",
                      text);

  *out_week = week_containing (config, g_date_time_to_unix (time));
  return TRUE;
}

gint64
week_day (const ReportConfig *config, Week week, int days, char **out_date)
{
  g_autoptr (GDateTime) day = local_day (config, week.start + DAY, days, 0, 0);
  if (out_date != NULL)
    *out_date = g_date_time_format (day, "%F");
  return g_date_time_to_unix (day);
}
