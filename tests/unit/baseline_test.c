#include "bot/text/baseline.h"

#define RUNS 3

/* Digits would make a blank of it. Two words keep lines from teaching each other a variable. */
static char *
line_of (guint number)
{
  char *line = g_strdup_printf ("mounted %u", number);
  for (char *c = line; *c != '\0'; c++)
    *c = g_ascii_isdigit (*c) ? (char)(*c - '0' + 'a') : *c;
  return line;
}

/* Line n is printed by n % 4 runs. */
static Baseline *
learn_lines (guint count)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) pattern = g_string_new (NULL);
  for (guint run = 0; run < RUNS; run++)
    {
      GString *patterns = g_string_new (NULL);
      for (guint n = 0; n < count; n++)
        {
          g_autofree char *line = line_of (n);
          line_pattern (line, pattern);
          if (run < n % (RUNS + 1))
            g_string_append_printf (patterns, "%s\n", pattern->str);
        }
      g_ptr_array_add (runs, g_string_free (patterns, FALSE));
    }
  return baseline_learn (runs);
}

static void
test_counts (void)
{
  static const guint sizes[] = { 1, 2, 3, 50, 20000 };
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (Baseline) baseline = learn_lines (sizes[i]);
      for (guint n = 0; n < sizes[i]; n++)
        {
          g_autofree char *line = line_of (n);
          guint runs = n % (RUNS + 1);
          g_assert_cmpuint (baseline_count (baseline, line), ==, runs);
          g_assert_true (baseline_reaches (baseline, line, runs));
          g_assert_false (baseline_reaches (baseline, line, runs + 1));
        }
    }
}

static void
test_patterns (void)
{
  static const char *const cases[][2] = {
    { "", "" },
    { "a", "a " },
    { "pod=\"dns-<id>\" (eth0, eth1) is up", "pod * is up " },
    { "[exit status 137]", "exit status 137 " },
  };
  g_autoptr (GString) pattern = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      line_pattern (cases[i][0], pattern);
      g_assert_cmpstr (pattern->str, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/baseline/counts", test_counts);
  g_test_add_func ("/baseline/patterns", test_patterns);
  return g_test_run ();
}
