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
    { "xx...", { 2, 0 } },
    { "xxx...", { 3, 3 } },
    { "xxxxx..", { 5, 0 } },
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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/streak/measure", test_streaks);
  return g_test_run ();
}
