/* Every format has HH:MM:SS, so that is found first, and the date is read from what stands before it. */
#include "bot/read/line_time.h"

#include "bot/util/clock.h"

#include <string.h>
#include <time.h>

/* A time further into the line is part of its message. */
#define MAX_PREFIX 24
#define LONGEST_DATE (sizeof "2020-09-01T" - 1)
#define CLOCK_LENGTH (sizeof "12:00:00" - 1)
#define YEAR (365 * DAY)

/* Whether the text at @at has @shape, in which 9 is any digit and _ is any character. */
static gboolean
has_shape (const char *at, const char *end, const char *shape)
{
  for (; *shape != '\0'; at++, shape++)
    if (at >= end || (*shape == '9' ? !g_ascii_isdigit (*at) : *shape != '_' && *shape != *at))
      return FALSE;
  return TRUE;
}

/* Where @shape starts if it ends at @end, or NULL. */
static const char *
find_before (const char *line, const char *end, const char *shape)
{
  gsize length = strlen (shape);
  return (gsize)(end - line) >= length && has_shape (end - length, end, shape) ? end - length : NULL;
}

static int
two_digits (const char *at)
{
  return (at[0] == ' ' ? 0 : at[0] - '0') * 10 + at[1] - '0';
}

/* Neighbouring digits and colons mean a MAC or IPv6 address. */
static gboolean
is_clock (const char *line, const char *at, const char *end)
{
  return has_shape (at, end, "99:99:99") && two_digits (at) < 24 && two_digits (at + 3) < 60
         && two_digits (at + 6) <= 60 && (at == line || (at[-1] != ':' && !g_ascii_isdigit (at[-1])))
         && !has_shape (at + CLOCK_LENGTH, end, "9");
}

static const char *
find_clock (const char *line, const char *end)
{
  const char *limit = line + MIN ((gsize)(end - line), MAX_PREFIX + LONGEST_DATE + sizeof "12:");
  for (const char *colon = line; (colon = memchr (colon, ':', limit - colon)) != NULL; colon++)
    if (colon - line >= 2 && is_clock (line, colon - 2, end))
      return colon - 2;
  return NULL;
}

/* 0 for a date that does not exist. */
static gint64
midnight (int year, int month, int day)
{
  if (!g_date_valid_dmy ((GDateDay)day, (GDateMonth)month, (GDateYear)year))
    return 0;
  struct tm date = { .tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day };
  return MAX (0, timegm (&date));
}

static gint64
nearest_midnight (int month, int day, gint64 near)
{
  struct tm today;
  if (gmtime_r (&(time_t){ near }, &today) == NULL)
    return 0;
  int year = today.tm_year + 1900;
  gint64 found = midnight (year, month, day);
  if (found != 0 && ABS (found - near) <= YEAR / 2)
    return found;
  return midnight (month > today.tm_mon + 1 ? year - 1 : year + 1, month, day);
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

/* Whether a date stands before @clock. */
static gboolean
read_date (const char *line, const char *clock, gint64 near, gint64 *out_midnight)
{
  const char *at = find_before (line, clock, "9999_99_99_");
  if (at != NULL)
    {
      *out_midnight =
          midnight (two_digits (at) * 100 + two_digits (at + 2), two_digits (at + 5), two_digits (at + 8));
      return TRUE;
    }
  at = find_before (line, clock, "_9999 ");
  if (at != NULL && g_ascii_isupper (*at))
    {
      *out_midnight = nearest_midnight (two_digits (at + 1), two_digits (at + 3), near);
      return TRUE;
    }
  static const char *const journal_shapes[] = { "___ 99 ", "___  9 ", "___ 9 " };
  for (gsize i = 0; i < G_N_ELEMENTS (journal_shapes); i++)
    if ((at = find_before (line, clock, journal_shapes[i])) != NULL && month_of_name (at) != 0)
      {
        *out_midnight = nearest_midnight (month_of_name (at), two_digits (clock - 3), near);
        return TRUE;
      }
  return FALSE;
}

/* Microseconds. Moves @at past them. */
static gint64
read_fraction (const char **at, const char *end)
{
  gint64 usec = 0;
  if (has_shape (*at, end, ".9") || has_shape (*at, end, ",9"))
    for (gint64 unit = G_USEC_PER_SEC / 10; has_shape (++*at, end, "9"); unit /= 10)
      usec += (**at - '0') * unit;
  return usec;
}

/* Seconds east of UTC, from +02:00, -0500 or Go's " +0200". */
static gint64
read_zone (const char *at, const char *end)
{
  at += has_shape (at, end, " ");
  if (!has_shape (at, end, "+99") && !has_shape (at, end, "-99"))
    return 0;
  const char *minutes = at + 3 + has_shape (at + 3, end, ":");
  if (!has_shape (minutes, end, "99") || has_shape (minutes, end, "999") || two_digits (at + 1) > 14)
    return 0;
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

gint64
line_time_usec (const char *line, gsize length, gint64 near)
{
  const char *end = line + length;
  const char *clock = find_clock (line, end);
  if (clock == NULL)
    return 0;

  const char *rest = clock + CLOCK_LENGTH;
  gint64 usec = read_fraction (&rest, end);
  gint64 of_day = two_digits (clock) * HOUR + two_digits (clock + 3) * MINUTE + two_digits (clock + 6);
  gint64 time = 0;
  if (!read_date (line, clock, near, &time))
    time = undated_time (line, clock, of_day, near);
  else if (time != 0)
    time += of_day - read_zone (rest, end);
  return time > 0 ? time * G_USEC_PER_SEC + usec : 0;
}

gint64
line_time (const char *line, gsize length, gint64 near)
{
  return line_time_usec (line, length, near) / G_USEC_PER_SEC;
}
