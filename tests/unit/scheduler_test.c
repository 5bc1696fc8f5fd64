#include "adapters/service/scheduler.h"

static void
test_backoff (void)
{
  static const struct
  {
    gint64 interval;
    guint failures;
    gint64 max_backoff, delay;
  } cases[] = {
    { 60, 0, 1800, 60 },   { 60, 1, 1800, 60 },        { 60, 2, 1800, 120 },    { 60, 5, 1800, 960 },
    { 60, 6, 1800, 1800 }, { 60, 100000, 1800, 1800 }, { 3600, 3, 1800, 3600 }, { 0, 0, 0, 1 },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (scheduler_delay (cases[i].interval, cases[i].failures, cases[i].max_backoff), ==,
                     cases[i].delay);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/scheduler/backoff", test_backoff);
  return g_test_run ();
}
