/* Scope, neighbours, regression, trend and the status of a fix, on tallies made for each case. */
#include "bot/measure/neighbours.h"
#include "bot/measure/onset.h"
#include "tests/unit/simulated_release.h"

#define GCP_MICRO "{'platform':['gcp'],'upgrade':['micro']}"
#define AWS "{'platform':['aws']}"

static void
strike (Tallies *tallies, SimulatedFault fault, gboolean is_subject)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  release_strike (tallies, random, fault, is_subject);
}

static void
assert_only_untested (GArray *untested, const char *combination, int runs)
{
  g_assert_cmpuint (untested->len, ==, 1);
  assert_scope (&g_array_index (untested, Untested, 0).combination, combination);
  g_assert_cmpint (g_array_index (untested, Untested, 0).runs, ==, runs);
}

static void
test_no_runs (void)
{
  g_autoptr (Tallies) tallies = tallies_new ();
  tallies_sort_steps (tallies);
  g_auto (Measurements) measurements = measurements_take (tallies, NULL, TRUE, RELEASE_END);
  assert_scope (&measurements.scope, "{}");
  g_assert_false (measurements.onset.found);
  g_assert_cmpint (measurements.comparison.reason, ==, REASON_NO_MATCHES);
  g_assert_cmpint (measurements.fix.state, ==, FIX_STATE_TOO_EARLY);
}

static void
test_neighbours (void)
{
  g_autoptr (Tallies) tallies = release_with_fault ((SimulatedFault){ GCP_MICRO, 0.8, 34 }, 1);
  g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
  g_autoptr (GArray) untested =
      neighbours_untested (tallies, &measurements, (char *[]){ "micro", "minor", NULL });
  g_autoptr (GArray) unaffected = neighbours_unaffected (tallies, &measurements);
  g_autoptr (GArray) confounded = neighbours_confounded (tallies, &measurements);
  assert_scope (&measurements.scope, GCP_MICRO);
  assert_only_untested (untested, "{'upgrade':['minor'],'platform':['gcp']}", 0);
  g_assert_cmpuint (unaffected->len, ==, 3); /* aws, azure, and no upgrade */
  g_assert_cmpuint (confounded->len, ==, 0);
}

static void
test_hole_inside_the_scope (void)
{
  g_autoptr (Tallies) tallies = release_with_fault ((SimulatedFault){ "{'network':['ovn']}", 0.5 }, 1);
  g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
  g_autoptr (GArray) untested =
      neighbours_untested (tallies, &measurements, (char *[]){ "micro", "minor", NULL });
  assert_only_untested (untested, "{'upgrade':['minor'],'platform':['gcp'],'network':['ovn']}", 0);
}

static void
test_upgrade_that_no_job_tries (void)
{
  g_autoptr (Tallies) tallies = release_new ();
  release_add_job (tallies, "{'upgrade':'none'}", 2, 1);
  release_add_job (tallies, "{'upgrade':'micro'}", 2, 1);
  strike (tallies, (SimulatedFault){ "{'upgrade':['micro']}", 0.5 }, TRUE);
  g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
  g_autoptr (GArray) untested =
      neighbours_untested (tallies, &measurements, (char *[]){ "micro", "minor", NULL });
  assert_only_untested (untested, "{'upgrade':['minor']}", 0);
}

/* Most OVN runs are on gcp, and most gcp runs use OVN. */
static void
test_variant_that_goes_along (void)
{
  g_autoptr (Tallies) tallies = release_new ();
  release_add_job (tallies, "{'platform':'gcp','network':'ovn'}", 6, 1);
  release_add_job (tallies, "{'platform':'aws','network':'sdn'}", 6, 1);
  release_add_job (tallies, "{'platform':'gcp','network':'sdn'}", 1, 4);
  release_add_job (tallies, "{'platform':'aws','network':'ovn'}", 1, 4);
  strike (tallies, (SimulatedFault){ "{'network':['ovn']}", 0.6 }, TRUE);
  g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
  assert_scope (&measurements.scope, "{'network':['ovn']}");
}

static void
test_variants_that_cannot_be_told_apart (void)
{
  g_autoptr (Tallies) tallies = release_new ();
  release_add_job (tallies, "{'platform':'gcp','network':'ovn'}", 2, 1);
  release_add_job (tallies, "{'platform':'aws','network':'sdn'}", 2, 1);
  strike (tallies, (SimulatedFault){ "{'network':['ovn']}", 0.6 }, TRUE);
  g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
  g_autoptr (GArray) confounded = neighbours_confounded (tallies, &measurements);
  assert_scope (&measurements.scope, "{'platform':['gcp']}");
  g_assert_cmpuint (confounded->len, ==, 1);
  const Confounded *other = &g_array_index (confounded, Confounded, 0);
  g_assert_cmpstr (other->variant, ==, "network");
  g_assert_cmpstrv (other->values, ((char *[]){ "ovn", NULL }));
  g_assert_cmpstr (other->instead_of, ==, "platform");
}

static void
test_handful_narrows_nothing (void)
{
  g_autoptr (Tallies) few_matches = release_with_fault ((SimulatedFault){ GCP_MICRO, 1, PAYLOADS - 1 }, 1);
  g_auto (Measurements) first = measurements_take (few_matches, NULL, FALSE, RELEASE_END);
  assert_scope (&first.scope, "{}");

  g_autoptr (Tallies) few_clean = release_new ();
  release_add_job (few_clean, "{'platform':'aws'}", 2, 1);
  release_add_job (few_clean, "{'platform':'gcp'}", 1, 20);
  strike (few_clean, (SimulatedFault){ AWS, 0.5 }, TRUE);
  g_auto (Measurements) second = measurements_take (few_clean, NULL, FALSE, RELEASE_END);
  g_autoptr (GArray) untested =
      neighbours_untested (few_clean, &second, (char *[]){ "micro", "minor", NULL });
  assert_scope (&second.scope, "{}");
  assert_only_untested (untested, "{'platform':['gcp']}", 3);
}

static void
test_lower_rate_stays_in_scope (void)
{
  g_autoptr (Tallies) tallies = release_with_fault ((SimulatedFault){ AWS, 0.8 }, 1);
  strike (tallies, (SimulatedFault){ "{'platform':['gcp']}", 0.2 }, TRUE);
  g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
  assert_scope (&measurements.scope, "{'platform':['aws','gcp']}");
}

static void
test_job_when_no_variant_explains (void)
{
  g_autoptr (Tallies) tallies = release_new ();
  release_add_job (tallies, "{}", 2, 1);
  release_add_job (tallies, "{ }", 2, 1);
  strike (tallies, (SimulatedFault){ "{'job':['{}']}", 0.5 }, TRUE);
  g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
  assert_scope (&measurements.scope, "{'job':['{}']}");
}

static void
test_nothing_stands_in_for_a_variant_beside_a_job (void)
{
  g_autoptr (Tallies) tallies = release_new ();
  release_add_job (tallies, "{'platform':'aws','network':'sdn'}", 2, 1);
  release_add_job (tallies, "{'network':'sdn','platform':'aws'}", 2, 1);
  release_add_job (tallies, "{'platform':'aws','network':'ovn'}", 2, 1);
  FOREACH_CELL (cell, tallies)
    ((Cell *)cell)->matched = cell->job == 0;

  g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
  g_autoptr (GArray) confounded = neighbours_confounded (tallies, &measurements);
  g_assert_cmpuint (measurements.scope.length, ==, 2); /* the network, and the job */
  g_assert_cmpuint (confounded->len, ==, 0);
}

static void
test_onset_covers_payloads_without_runs (void)
{
  g_autoptr (Tallies) tallies = release_new ();
  release_add_job (tallies, "{}", 10, 10);
  strike (tallies, (SimulatedFault){ "{}", 1, 23 }, TRUE);
  g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
  OnsetNames names = onset_names (tallies, &measurements);
  g_assert_cmpstr (names.last_good, ==, "p20");
  g_assert_cmpstr (names.earliest, ==, "p21");
  g_assert_cmpstr (names.latest, ==, "p30");
}

static void
test_onset_in_a_long_series (void)
{
  static const int length = 20000, onset = 12345;
  g_autofree Count *series = g_new (Count, length);
  for (int i = 0; i < length; i++)
    series[i] = (Count){ 1, i >= onset ? i % 3 != 1 : i % 100 == 0 };
  Episode episode = episode_find (series, length);
  g_assert_cmpint (episode.onset.earliest, <=, onset);
  g_assert_cmpint (episode.onset.latest, >=, onset);
  g_assert_cmpint (episode.onset.latest - episode.onset.earliest, <, 10);
}

static void
test_regression (void)
{
  static const struct
  {
    SimulatedFault current, previous;
    RegressionReason reason;
    Regression regression;
  } cases[] = {
    { { AWS, 0.3, 20 }, { AWS, 0 }, REASON_ONSET, REGRESSION_YES },
    { { AWS, 0.3 }, { AWS, 0.01 }, REASON_PREVIOUS_LOWER, REGRESSION_YES },
    { { AWS, 0.3 }, { AWS, 0.25 }, REASON_PREVIOUS_ALIKE, REGRESSION_NO },
    { { AWS, 0.3, 20 }, { AWS, 0.3 }, REASON_PREVIOUS_ALIKE, REGRESSION_NO },
    { { AWS, 0.3, 20 }, { AWS, 0.3, 21 }, REASON_BEGAN_IN_BOTH, REGRESSION_UNKNOWN },
    { { AWS, 0.3, 20 }, { AWS, 0.3, 40 }, REASON_ONSET, REGRESSION_YES },
    { { AWS, 0.3, 30 }, { AWS, 0.3, 0, 10 }, REASON_ONSET, REGRESSION_YES },
    { { "{}", 0.002 }, { AWS, 0 }, REASON_PREVIOUS_TOO_FEW, REGRESSION_UNKNOWN },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Tallies) current = release_with_fault (cases[i].current, 1);
      g_autoptr (Tallies) previous = release_with_fault (cases[i].previous, 2);
      g_auto (Measurements) measurements = measurements_take (current, previous, FALSE, RELEASE_END);
      g_test_message ("case %u", i);
      g_assert_cmpint (measurements.comparison.reason, ==, cases[i].reason);
      g_assert_cmpint (measurements.comparison.regression, ==, cases[i].regression);
      g_assert_cmpint (measurements.comparison.runs_needed > 0, ==,
                       cases[i].reason == REASON_PREVIOUS_TOO_FEW);
    }
}

static void
test_trend (void)
{
  static const SimulatedFault faults[] = { { AWS, 0.3 }, { AWS, 0.3, 40 }, { AWS, 0.3, 0, 40 } };
  for (TrendDirection direction = TREND_STEADY; direction <= TREND_FALL; direction++)
    {
      g_autoptr (Tallies) tallies = release_with_fault (faults[direction], 1);
      g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
      g_assert_cmpint (measurements.trend.direction, ==, direction);
    }
}

/* One job, with its earlier runs on one payload and its recent ones on the last. */
static void
test_trend_of_few_runs (void)
{
  static const struct
  {
    Count earlier, recent;
    TrendDirection direction;
  } cases[] = {
    { { 24, 0 }, { 22, 6 }, TREND_RISE },   { { 22, 6 }, { 24, 0 }, TREND_FALL },
    { { 4, 0 }, { 3, 3 }, TREND_RISE },     { { 24, 0 }, { 22, 1 }, TREND_STEADY },
    { { 24, 3 }, { 22, 6 }, TREND_STEADY },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Tallies) tallies = release_new ();
      tallies_add_job (tallies, "job", NULL);
      Cell cells[] = {
        { 1, .step = PAYLOADS / 2, .runs = cases[i].earlier.runs, .matched = cases[i].earlier.matched },
        { 2, .step = PAYLOADS - 1, .runs = cases[i].recent.runs, .matched = cases[i].recent.matched }
      };
      g_array_append_vals (tallies->cells, cells, G_N_ELEMENTS (cells));
      g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
      g_test_message ("case %u", i);
      g_assert_cmpint (measurements.trend.direction, ==, cases[i].direction);
    }
}

static void
test_streak_in_one_variant (void)
{
  g_autoptr (Tallies) tallies = release_new ();
  release_add_job (tallies, "{'os':'linux'}", 1, 1);
  release_add_job (tallies, "{'os':'windows'}", 1, 1);
  strike (tallies, (SimulatedFault){ "{'os':['windows']}", 1, 20, 23 }, TRUE);
  g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
  assert_scope (&measurements.scope, "{'os':['windows']}");
  g_assert_cmpint (measurements.onset.earliest, ==, 20);
  g_assert_cmpint (measurements.onset.latest, ==, 20);
}

static FixStatus
judge (Tallies *tallies, int fix)
{
  release_ship_fix (tallies, fix);
  g_auto (Measurements) measurements = measurements_take (tallies, NULL, TRUE, RELEASE_END);
  return measurements.fix;
}

static void
test_fix_states (void)
{
  static const struct
  {
    SimulatedFault fault, again;
    int fix;
    FixState state;
    gboolean returned;
  } cases[] = {
    { { AWS, 0.5, 8, 26 }, { AWS }, 26, FIX_STATE_FIXED },
    { { AWS, 0.5, 8 }, { AWS }, 26, FIX_STATE_NOT_FIXED },
    { { AWS, 0.1, 0, 55 }, { AWS }, 55, FIX_STATE_TOO_EARLY },
    { { AWS, 0.5, 8 }, { AWS }, PAYLOADS, FIX_STATE_TOO_EARLY },
    { { AWS, 0 }, { AWS }, 26, FIX_STATE_TOO_EARLY },
    { { AWS, 0.8, 8, 26 }, { AWS, 0.05, 26 }, 26, FIX_STATE_NOT_FIXED },
    { { AWS, 0.5, 8, 26 }, { AWS, 0.25, 50 }, 26, FIX_STATE_NOT_FIXED, TRUE },
    { { AWS, 0.25, 48 }, { AWS }, 3, FIX_STATE_NOT_FIXED, TRUE },
    { { AWS, 0.5, 4, 12 }, { AWS, 0.5, 30, 40 }, 40, FIX_STATE_FIXED },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Tallies) tallies = release_with_fault (cases[i].fault, 1);
      strike (tallies, cases[i].again, TRUE);
      FixStatus status = judge (tallies, cases[i].fix);
      g_test_message ("case %u", i);
      g_assert_cmpint (status.state, ==, cases[i].state);
      g_assert_cmpint (status.returned, ==, cases[i].returned);
      g_assert_cmpint (status.runs_needed > 0, ==,
                       status.state == FIX_STATE_TOO_EARLY && cases[i].fault.rate > 0);
    }
}

static void
test_one_stray_failure_undoes_no_fix (void)
{
  g_autoptr (Tallies) tallies = release_with_fault ((SimulatedFault){ AWS, 0.5, 8, 26 }, 1);
  g_array_index (tallies->cells, Cell, 40).matched = 1;
  FixStatus status = judge (tallies, 26);
  g_assert_cmpint (status.after.matched, ==, 1);
  g_assert_cmpint (status.state, ==, FIX_STATE_FIXED);
}

static void
test_inconclusive_runs_verify_nothing (void)
{
  g_autoptr (Tallies) tallies = release_with_fault ((SimulatedFault){ AWS, 0.5, 8, 26 }, 1);
  strike (tallies, (SimulatedFault){ "{}", 1, 26 }, FALSE);
  FixStatus status = judge (tallies, 26);
  g_assert_cmpint (status.after.runs, ==, 0);
  g_assert_cmpint (status.state, ==, FIX_STATE_TOO_EARLY);
}

static void
test_fix_needed_in_the_starting_version (void)
{
  static const int fixes[] = { 30, PAYLOADS - 4 };
  static const FixState states[] = { FIX_STATE_FIXED, FIX_STATE_TOO_EARLY };
  for (guint i = 0; i < G_N_ELEMENTS (fixes); i++)
    {
      g_autoptr (Tallies) tallies =
          release_with_fault ((SimulatedFault){ GCP_MICRO, 0.9, 8, fixes[i] + 3 }, 1);
      release_ship_fix (tallies, fixes[i]);
      FOREACH_CELL (cell, tallies)
        if (cell->code == CODE_FIXED && cell->step < fixes[i] + 3)
          cell->code = CODE_FIXED_FROM_UNFIXED;
      g_auto (Measurements) measurements = measurements_take (tallies, NULL, TRUE, RELEASE_END);
      g_assert_cmpint (measurements.fix.state, ==, states[i]);
      g_assert_true (measurements.fix.needs_fix_in_source);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/measurements/no-runs", test_no_runs);
  g_test_add_func ("/scope/neighbours", test_neighbours);
  g_test_add_func ("/scope/hole-inside", test_hole_inside_the_scope);
  g_test_add_func ("/scope/upgrade-that-no-job-tries", test_upgrade_that_no_job_tries);
  g_test_add_func ("/scope/variant-that-goes-along", test_variant_that_goes_along);
  g_test_add_func ("/scope/beside-a-job", test_nothing_stands_in_for_a_variant_beside_a_job);
  g_test_add_func ("/scope/confounded", test_variants_that_cannot_be_told_apart);
  g_test_add_func ("/scope/handful", test_handful_narrows_nothing);
  g_test_add_func ("/scope/lower-rate", test_lower_rate_stays_in_scope);
  g_test_add_func ("/scope/job", test_job_when_no_variant_explains);
  g_test_add_func ("/onset/payloads-without-runs", test_onset_covers_payloads_without_runs);
  g_test_add_func ("/onset/long-series", test_onset_in_a_long_series);
  g_test_add_func ("/measurements/regression", test_regression);
  g_test_add_func ("/measurements/trend", test_trend);
  g_test_add_func ("/measurements/trend-of-few-runs", test_trend_of_few_runs);
  g_test_add_func ("/onset/streak-in-one-variant", test_streak_in_one_variant);
  g_test_add_func ("/fix/states", test_fix_states);
  g_test_add_func ("/fix/stray", test_one_stray_failure_undoes_no_fix);
  g_test_add_func ("/fix/inconclusive", test_inconclusive_runs_verify_nothing);
  g_test_add_func ("/fix/starting-version", test_fix_needed_in_the_starting_version);
  return g_test_run ();
}
