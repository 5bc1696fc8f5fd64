#include "bot/measure/streak.h"

#include <string.h>

static void
test_streaks (void)
{
  static const struct
  {
    const char *runs; /* the latest first; x failed */
    FailureStreak streak;
  } cases[] = {
    { "", { 0, 0 } },
    { ".xxxx.....", { 0, 0 } },
    { "x..........", { 1, 0 } },
    { "xx..........", { 2, 2 } },
    { "xxxxx..........", { 5, 2 } },
    { "xx..", { 2, 0 } },
    { "xxx..", { 3, 3 } },
    { "xx...", { 2, 2 } },
    { "xx..........xxxxx", { 2, 2 } },
    { "xxxxx..", { 5, 3 } },
    { "xxxxx.", { 5, 0 } },
    { "xxx.x..x.x.x.", { 3, 0 } },
    { "xxxxxxx.x..x.x.x.", { 7, 6 } },
    { "xxxxxxxx", { 8, 0 } },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gboolean failed[32];
      guint n_runs = strlen (cases[i].runs);
      for (guint run = 0; run < n_runs; run++)
        failed[run] = cases[i].runs[run] == 'x';
      FailureStreak streak = streak_measure (failed, n_runs);
      g_assert_cmpuint (streak.length, ==, cases[i].streak.length);
      g_assert_cmpuint (streak.telling, ==, cases[i].streak.telling);
    }
}

#define GREEN_10 ".........."

/* A step is green (.), red (X), red in two runs (W), mixed (m), or has no conclusive run (_). */
static Count
step_count (char step)
{
  switch (step)
    {
    case '.':
      return (Count){ 1, 0 };
    case 'X':
      return (Count){ 1, 1 };
    case 'W':
      return (Count){ 2, 2 };
    case 'm':
      return (Count){ 2, 1 };
    default:
      return (Count){ 0 };
    }
}

static void
test_series (void)
{
  static const struct
  {
    const char *steps;
    int earliest, latest, end; /* all 0 for no streak */
  } cases[] = {
    { "..XXX", 2, 2, 5 },
    { "...__XW...", 3, 5, 7 },
    { "..X_X_X_.", 2, 2, 8 },
    { "...XX", 3, 3, 5 },
    { GREEN_10 GREEN_10 "XX" GREEN_10 GREEN_10, 20, 20, 22 },
    { "..XXX" GREEN_10 "XXX", 15, 15, 18 },
    { "X" GREEN_10 "XXX", 11, 11, 14 },
    { "..XXX....X", 2, 2, 5 },
    { "" },
    { "XXXX" },
    { ".XXX" },
    { "..XX" },
    { GREEN_10 "X" },
    { GREEN_10 "XX.." },
    { "..X..XXX" },
    { "..X..XXXX", 5, 5, 9 },
    { "..XXX.X.X" },
    { "....mXXX" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      int length = (int)strlen (cases[i].steps);
      g_autofree Count *series = g_new0 (Count, length + 1);
      for (int step = 0; step < length; step++)
        series[step] = step_count (cases[i].steps[step]);

      Episode streak = streak_find (series, length);
      g_test_message ("%s", cases[i].steps);
      g_assert_cmpint (streak.onset.found, ==, cases[i].end != 0);
      g_assert_cmpint (streak.onset.earliest, ==, cases[i].earliest);
      g_assert_cmpint (streak.onset.latest, ==, cases[i].latest);
      g_assert_cmpint (streak.span.end, ==, cases[i].end != 0 ? cases[i].end : length);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/streak/measure", test_streaks);
  g_test_add_func ("/streak/series", test_series);
  return g_test_run ();
}
