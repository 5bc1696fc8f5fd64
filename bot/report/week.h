/* ISO weeks, from Monday's midnight to the next in the report's time zone. */
#pragma once

#include "bot/config/report.h"

typedef struct
{
  gint64 start;
  gint64 end;    /* the next week's start */
  gint64 due;    /* when its report goes out: the first configured day and time from its end on */
  char name[16]; /* 2020-W39 */
} Week;

Week week_containing (const ReportConfig *config, gint64 time);
Week week_before (const ReportConfig *config, Week week);

/* Reads 2020-W39, or any date in the week. */
gboolean week_parse (const ReportConfig *config, const char *text, Week *out_week, GError **error);

/* The midnight that is @days after the week's start, and its date in @out_date, which the caller frees. */
gint64 week_day (const ReportConfig *config, Week week, int days, char **out_date);
