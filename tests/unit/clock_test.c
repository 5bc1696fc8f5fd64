#include "bot/util/clock.h"

static void
test_durations (void)
{
  static const struct
  {
    const char *typed;
    gint64 seconds; /* -1 for a refusal */
    const char *shown;
  } cases[] = {
    { "90s", 90, "1m30s" },
    { "1h30m", 5400, "1h30m" },
    { "2w", 14 * DAY, "14d" },
    { "0", 0, "0s" },
    { "1d5s", DAY + 5, "1d" },
    { "14", -1 },
    { "", -1 },
    { "-1d", -1 },
    { "1.5h", -1 },
    { "99999999999999999999w", -1 },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gint64 seconds = 0;
      g_assert_cmpint (duration_parse (cases[i].typed, &seconds, NULL) ? seconds : -1, ==, cases[i].seconds);
      g_autofree char *shown = cases[i].shown ? duration_format (seconds) : NULL;
      g_assert_cmpstr (shown, ==, cases[i].shown);
    }
}

static void
test_times (void)
{
  static const char *const cases[][2] = {
    { "2020-09-01", "2020-09-01T00:00:00Z" },
    { "2020-09-01 12:30:00", "2020-09-01T12:30:00Z" },
    { "2020-09-01T12:30:00.5+02:00", "2020-09-01T10:30:00Z" },
    { "01/09/2020", NULL },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gint64 time = 0;
      g_autofree char *shown = time_parse (cases[i][0], &time, NULL) ? time_format (time) : NULL;
      g_assert_cmpstr (shown, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/clock/durations", test_durations);
  g_test_add_func ("/clock/times", test_times);
  return g_test_run ();
}
