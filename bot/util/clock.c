#include "bot/util/clock.h"

#include "bot/util/error.h"

static const struct
{
  char letter;
  gint64 seconds;
} units[] = { { 'w', WEEK }, { 'd', DAY }, { 'h', HOUR }, { 'm', MINUTE }, { 's', 1 } };

#define LONGEST_DURATION (DAY * 365 * 200)

gint64
clock_now (void)
{
  return g_get_real_time () / G_USEC_PER_SEC;
}

static gboolean is_replay;

void
clock_begin_replay (void)
{
  is_replay = TRUE;
}

gboolean
clock_is_replay (void)
{
  return is_replay;
}

gboolean
time_parse (const char *text, gint64 *out_time, GError **error)
{
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autofree char *whole = g_strconcat (text, strpbrk (text, "Tt ") ? "" : "T00:00:00", NULL);
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (whole, utc);
  if (time == NULL)
    return fail_with (error, ERROR_USAGE,
                      "'%s' is not a time; write it as 2020-09-01 or 2020-09-01T12:00:00Z", text);

  *out_time = g_date_time_to_unix (time);
  return TRUE;
}

char *
time_format (gint64 time)
{
  g_autoptr (GDateTime) utc = g_date_time_new_from_unix_utc (time);
  return utc ? g_date_time_format (utc, "%Y-%m-%dT%H:%M:%SZ") : g_strdup ("");
}

static gint64
unit_seconds (char letter)
{
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (units[i].letter == g_ascii_tolower (letter))
      return units[i].seconds;
  return 0;
}

gboolean
duration_parse (const char *text, gint64 *out_seconds, GError **error)
{
  *out_seconds = 0;
  if (g_str_equal (text, "0"))
    return TRUE;

  const char *rest = text;
  do
    {
      char *end = NULL;
      guint64 count = g_ascii_strtoull (rest, &end, 10);
      if (!g_ascii_isdigit (*rest) || unit_seconds (*end) == 0 || count > LONGEST_DURATION
          || *out_seconds > LONGEST_DURATION)
        return fail_with (error, ERROR_USAGE,
                          "'%s' is not a duration; write it as 90s, 10m, 1h30m, 14d or 2w", text);
      *out_seconds += (gint64)count * unit_seconds (*end);
      rest = end + 1;
    }
  while (*rest != '\0');
  return TRUE;
}

char *
duration_format (gint64 seconds)
{
  GString *text = g_string_new (seconds < 0 ? "-" : "");
  gint64 rest = ABS (seconds);
  guint passed = 0;
  /* From days down: people read 30d more easily than 4w2d. */
  for (gsize i = 1; i < G_N_ELEMENTS (units) && passed < 2; i++)
    {
      gint64 count = rest / units[i].seconds;
      rest %= units[i].seconds;
      if (count > 0)
        g_string_append_printf (text, "%" G_GINT64_FORMAT "%c", count, units[i].letter);
      passed += count > 0 || passed > 0;
    }
  if (seconds == 0)
    g_string_append (text, "0s");
  return g_string_free (text, FALSE);
}
