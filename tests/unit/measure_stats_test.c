/* The statistical functions against values from SciPy 1.10.1. */
#include "bot/measure/shift_rule.h"

#include <math.h>

#define assert_close(value, expected)                                                                        \
  g_assert_cmpfloat_with_epsilon (value, expected, 1e-9 * fabs (expected) + 1e-300)

/* binomtest(matched, runs).proportion_ci(method="wilson"), and betaln(matched + .5, missed + .5) - betaln(.5,
 * .5) */
static void
test_one_count (void)
{
  static const struct
  {
    Count count;
    double low, high, evidence;
  } cases[] = {
    { { 1, 0 }, 0, 0.7934506856228, -0.6931471805599 },
    { { 1, 1 }, 0.2065493143772, 1, -0.6931471805599 },
    { { 20, 0 }, 0, 0.1611251580528, -2.076480429147 },
    { { 7, 3 }, 0.1582198552515, 0.7495416354723, -6.015181073725 },
    { { 52, 40 }, 0.638662174419, 0.8627573907451, -30.29814360793 },
    { { 52, 5 }, 0.04177435105257, 0.2060963012013, -18.67276290915 },
    { { 1750, 11 }, 0.003513463535735, 0.01122074102462, -70.69292416555 },
    { { 88, 70 }, 0.6996803607395, 0.8665127362313, -47.05259744347 },
    { { 1000, 500 }, 0.4690696003681, 0.5309303996319, -696.827099552 },
    { { 100000, 99999 }, 0.9999433529034, 0.9999982347523, -18.53489657107 },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      assert_close (wilson_interval (cases[i].count).low, cases[i].low);
      assert_close (wilson_interval (cases[i].count).high, cases[i].high);
      assert_close (log_evidence (cases[i].count), cases[i].evidence);
    }
  g_assert_cmpfloat (wilson_interval ((Count){ 0 }).high, ==, 1);
}

/* fisher_exact(alternative="greater") */
static void
test_fisher (void)
{
  static const struct
  {
    Count higher, lower;
    double p;
  } cases[] = {
    { { 30, 12 }, { 120, 6 }, 4.260549230668e-06 },
    { { 30, 0 }, { 120, 6 }, 1 },
    { { 30, 1 }, { 120, 6 }, 0.7977368206016 },
    { { 30, 30 }, { 120, 0 }, 3.105707216671e-32 },
    { { 3, 3 }, { 3, 0 }, 0.05 },
    { { 10, 5 }, { 10, 5 }, 0.6718591006517 },
    { { 40, 2 }, { 45, 30 }, 0.9999999999731 },
    { { 52, 40 }, { 31, 6 }, 3.123723660491e-07 },
    { { 10, 10 }, { 10, 10 }, 1 },
    { { 10000, 5100 }, { 10000, 5000 }, 0.08073464575423 },
    { { 10000, 4900 }, { 10000, 5000 }, 0.9234164119453 },
    { { 400, 300 }, { 2000, 10 }, 2.127270202308e-277 },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      assert_close (fisher_p (cases[i].higher, cases[i].lower), cases[i].p);
      assert_close (stratified_p (&cases[i].higher, &cases[i].lower, 1), cases[i].p);
    }

  /* hypergeom.logsf(), beyond the range of a double */
  assert_close (fisher_log_p ((Count){ 5000, 4000 }, (Count){ 9000, 10 }), -5806.329709612);
}

/* The tail of the convolution of each stratum's hypergeom.pmf(). */
static void
test_stratified (void)
{
  const Count higher[] = { { 12, 8 }, { 20, 3 }, { 4, 0 } }, lower[] = { { 40, 5 }, { 60, 2 }, { 9, 1 } };
  assert_close (stratified_p (higher, lower, 3), 0.0004308057493329);
}

/* geom.ppf(1 - chance, rate) */
static void
test_clean_runs_needed (void)
{
  g_assert_cmpint (clean_runs_needed (0.1, 0.01), ==, 44);
  g_assert_cmpint (clean_runs_needed (0.5, 0.05), ==, 5);
  g_assert_cmpint (clean_runs_needed (0.006, 0.01), ==, 766);
  g_assert_cmpint (clean_runs_needed (0.95, 0.01), ==, 2);
  g_assert_cmpint (clean_runs_needed (1, 0.01), ==, 1);
  g_assert_cmpint (clean_runs_needed (0, 0.01), ==, G_MAXINT);
}

/* The job that fails more merely ran more often. */
static void
test_mix_of_jobs_is_no_shift (void)
{
  const Count recent[] = { { 200, 100 }, { 20, 1 } }, baseline[] = { { 40, 20 }, { 800, 40 } };
  Shift shift = shift_judge (recent, baseline, 2, shift_threshold (1));
  g_assert_cmpfloat (fisher_p (shift.recent, shift.baseline), <, 1e-20);
  g_assert_cmpint (shift.direction, ==, SHIFT_NONE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/stats/one-count", test_one_count);
  g_test_add_func ("/stats/fisher", test_fisher);
  g_test_add_func ("/stats/stratified", test_stratified);
  g_test_add_func ("/stats/clean-runs-needed", test_clean_runs_needed);
  g_test_add_func ("/stats/mix-of-jobs", test_mix_of_jobs_is_no_shift);
  return g_test_run ();
}
