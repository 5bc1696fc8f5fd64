/* shape_time () says what a time looks like. This reads the fields of one that it found. */
#include "bot/text/line_time.h"

#include "bot/text/shape.h"
#include "bot/util/clock.h"

#include <string.h>

/* A time further into the line is part of its message. */
#define MAX_PREFIX 24
#define MAX_TIME 64
#define CLOCK_LENGTH (sizeof "12:00:00" - 1)
#define YEAR (365 * DAY)
#define EPOCH_DAY ((gint64)719163) /* GDate's number for 1970-01-01 */
#define LATEST_TIME (9000 * YEAR)

static int
two_digits (const char *at)
{
  return (at[0] - '0') * 10 + at[1] - '0';
}

/* 0 for a date that does not exist. GDate only counts, where timegm () and gmtime () take a lock. */
static gint64
midnight (int year, int month, int day)
{
  gboolean fits_types = year > 0 && year <= 9999 && day > 0 && day <= 31;
  if (!fits_types || !g_date_valid_dmy ((GDateDay)day, (GDateMonth)month, (GDateYear)year))
    return 0;
  GDate date = { 0 };
  g_date_set_dmy (&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
  return MAX (0, (g_date_get_julian (&date) - EPOCH_DAY) * DAY);
}

static gint64
nearest_midnight (int month, int day, gint64 near)
{
  if (near < 0 || near > LATEST_TIME)
    return 0;
  GDate today = { 0 };
  g_date_set_julian (&today, EPOCH_DAY + near / DAY);
  int year = g_date_get_year (&today);
  gint64 found = midnight (year, month, day);
  if (found != 0 && ABS (found - near) <= YEAR / 2)
    return found;
  return midnight (month > (int)g_date_get_month (&today) ? year - 1 : year + 1, month, day);
}

static int
month_of_name (const char *name)
{
  static const char names[] = "janfebmaraprmayjunjulaugsepoctnovdec";
  for (gsize month = 0; month < 12; month++)
    if (g_ascii_strncasecmp (name, names + 3 * month, 3) == 0)
      return (int)month + 1;
  return 0;
}

/* The midnight of @date, the part of a time before its clock; 0 if there is no such day. */
static gint64
read_date (const char *date, gint64 near)
{
  int month = 0, numbers[3] = { 0 }, count = 0;
  for (const char *at = date; *at != '\0';)
    {
      gsize digits = shape_length (at, "*");
      if (digits > 0 && count < (int)G_N_ELEMENTS (numbers))
        numbers[count++] = g_ascii_strtoll (at, NULL, 10);
      if (month == 0 && shape_length (at, "@@@") > 0)
        month = month_of_name (at);
      at += MAX (digits, 1);
    }
  if (month != 0)
    return count > 1 ? midnight (numbers[1], month, numbers[0]) : nearest_midnight (month, numbers[0], near);
  if (count == 1) /* klog's 0901 */
    return nearest_midnight (numbers[0] / 100, numbers[0] % 100, near);
  if (count == 2)
    return nearest_midnight (numbers[0], numbers[1], near);
  /* With the year last, nothing tells the day from the month. */
  return shape_length (date, "9999") > 0 ? midnight (numbers[0], numbers[1], numbers[2]) : 0;
}

/* Microseconds. Moves @at past them. */
static gint64
read_fraction (const char **at)
{
  gint64 usec = 0;
  if (**at == '.' || **at == ',')
    for (gint64 unit = G_USEC_PER_SEC / 10; g_ascii_isdigit (*++*at); unit /= 10)
      usec += (**at - '0') * unit;
  return usec;
}

/* Seconds east of UTC, from +02:00, -0500 or Go's " +0200". */
static gint64
read_zone (const char *at)
{
  at += *at == ' ';
  if (*at != '+' && *at != '-')
    return 0;
  const char *minutes = at + 3 + (at[3] == ':');
  return (*at == '-' ? -1 : 1) * (two_digits (at + 1) * HOUR + two_digits (minutes) * MINUTE);
}

/* With no date, only `12:00:00` or `[12:00:00]` at the very start is a time rather than a duration. */
static gint64
undated_time (const char *line, const char *clock, gint64 of_day, gint64 near)
{
  for (const char *at = line; at < clock; at++)
    if (g_ascii_isalnum (*at))
      return 0;
  gint64 time = near - near % DAY + of_day;
  if (ABS (time - near) > DAY / 2)
    time += time > near ? -DAY : DAY;
  return time;
}

/* @start is a time in @line, and ends with it. */
static gint64
read_time (const char *line, char *start, gint64 near)
{
  char *clock = strchr (start, ':') - 2;
  int hour = two_digits (clock), minute = two_digits (clock + 3), second = two_digits (clock + 6);
  if (hour >= 24 || minute >= 60 || second > 60)
    return 0;

  const char *rest = clock + CLOCK_LENGTH;
  gint64 usec = read_fraction (&rest), of_day = hour * HOUR + minute * MINUTE + second, time = 0;
  *clock = '\0';
  if (clock == start)
    time = undated_time (line, clock, of_day, near);
  else if ((time = read_date (start, near)) != 0)
    time += of_day - read_zone (rest);
  return time > 0 ? time * G_USEC_PER_SEC + usec : 0;
}

gint64
line_time_usec (const char *line, gsize length, gint64 near)
{
  char head[MAX_PREFIX + MAX_TIME + 1];
  length = MIN (length, sizeof head - 1);
  memcpy (head, line, length);
  head[length] = '\0';
  if (strchr (head, ':') == NULL)
    return 0;
  for (gsize i = 0; i < MIN (length, MAX_PREFIX + 1); i++)
    {
      gboolean starts_word = i == 0 || !g_ascii_isalnum (head[i - 1]);
      gsize found = starts_word ? shape_time (head + i) : 0;
      if (found > 0 && memchr (head + i, ':', found) != NULL)
        {
          head[i + found] = '\0';
          return read_time (head, head + i, near);
        }
    }
  return 0;
}

gint64
line_time (const char *line, gsize length, gint64 near)
{
  return line_time_usec (line, length, near) / G_USEC_PER_SEC;
}
