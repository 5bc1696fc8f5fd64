/* Seeded simulations: intervals, scopes and onsets are right about as often as they claim, and alarms are
 * rare. Run with --verbose for the figures in docs/accuracy.md. */
#include "bot/measure/shift_rule.h"
#include "tests/unit/simulated_release.h"

#define TRIALS 400

static Count
draw (GRand *random, int runs, double rate)
{
  Count count = { runs, 0 };
  for (int i = 0; i < runs; i++)
    count.matched += g_rand_double (random) < rate;
  return count;
}

static void
test_wilson_covers (void)
{
  static const double rates[] = { 0.02, 0.1, 0.5, 0.85 };
  static const int sizes[] = { 20, 100, 500 }, trials = 4000;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (guint i = 0; i < G_N_ELEMENTS (rates) * G_N_ELEMENTS (sizes); i++)
    {
      double rate = rates[i / G_N_ELEMENTS (sizes)], covered = 0;
      for (int trial = 0; trial < trials; trial++)
        {
          Interval interval = wilson_interval (draw (random, sizes[i % G_N_ELEMENTS (sizes)], rate));
          covered += interval.low <= rate && rate <= interval.high;
        }
      g_test_message ("rate %.2f, %d runs: covered %.3f", rate, sizes[i % G_N_ELEMENTS (sizes)],
                      covered / trials);
      g_assert_cmpfloat_with_epsilon (covered / trials, 0.95, 0.03);
    }
}

typedef struct
{
  const char *name;
  SimulatedFault fault;
  SimulatedFault other;   /* fails the same test, and so hides the fault */
  SimulatedFault earlier; /* the same fault at another time, or in the background */
  double least_found;
} Scenario;

typedef struct
{
  double scope, found, covered, narrow, rate;
} Score;

static gboolean
selects_the_same (const Tallies *tallies, const Measurements *measurements, const char *where)
{
  g_auto (Scope) truth = scope_parse (where);
  g_autofree gboolean *jobs = scope_jobs (&truth, tallies);
  return memcmp (jobs, measurements->in_scope, tallies->jobs->len * sizeof (gboolean)) == 0
         && scope_values (&measurements->scope, VARIANT_FROM_RELEASE) == NULL;
}

static void
score_trial (const Scenario *scenario, GRand *random, Score *score)
{
  SimulatedFault fault = scenario->fault;
  g_autoptr (Tallies) tallies = release_with_matrix (2);
  if (scenario->other.where != NULL)
    release_strike (tallies, random, scenario->other, FALSE);
  if (scenario->earlier.where != NULL)
    release_strike (tallies, random, scenario->earlier, TRUE);
  release_strike (tallies, random, fault, TRUE);

  g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
  Onset onset = measurements.onset;
  gboolean covered = onset.found && onset.earliest <= fault.from && fault.from <= onset.latest;
  Interval interval = wilson_interval (measurements.rate);
  score->scope += selects_the_same (tallies, &measurements, fault.where);
  score->found += onset.found;
  score->covered += covered;
  score->narrow += covered && onset.latest - onset.earliest < 3;
  score->rate += interval.low <= fault.rate && fault.rate <= interval.high;
}

static void
test_scenario (gconstpointer data)
{
  const Scenario *scenario = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (g_str_hash (scenario->name));
  Score score = { 0 };
  for (int trial = 0; trial < TRIALS; trial++)
    score_trial (scenario, random, &score);
  g_test_message (
      "%-14s scope %.3f, onset found %.3f, of those covered %.3f and within 3 payloads %.3f, rate %.3f",
      scenario->name, score.scope / TRIALS, score.found / TRIALS, score.covered / MAX (score.found, 1),
      score.narrow / MAX (score.found, 1), score.rate / TRIALS);

  g_assert_cmpfloat (score.scope / TRIALS, >=, 0.97);
  if (scenario->fault.from == 0)
    g_assert_cmpfloat (score.found / TRIALS, <=, 0.01);
  else
    {
      g_assert_cmpfloat (score.found / TRIALS, >=, scenario->least_found);
      g_assert_cmpfloat (score.covered / score.found, >=, 0.93);
    }
  if (scenario->other.where == NULL && scenario->earlier.until == 0 && scenario->earlier.rate == 0)
    g_assert_cmpfloat (score.rate / TRIALS, >=, 0.91);
}

#define GCP_MICRO "{'platform':['gcp'],'upgrade':['micro']}"
#define OVN_MINOR "{'network':['ovn'],'upgrade':['minor']}"
#define UPGRADES "{'upgrade':['micro','minor']}"
#define AWS "{'platform':['aws']}"

static const Scenario scenarios[] = {
  { "strong", { GCP_MICRO, 0.8, 34 }, .least_found = 0.99 },
  { "moderate", { OVN_MINOR, 0.5, 20 }, .least_found = 0.99 },
  { "weak", { GCP_MICRO, 0.25, 24 }, .least_found = 0.95 },
  { "one-job",
    { "{'platform':['azure'],'network':['ovn'],'upgrade':['none']}", 0.8, 20 },
    .least_found = 0.99 },
  { "two-values", { "{'platform':['aws','gcp'],'network':['sdn']}", 0.3, 40 }, .least_found = 0.99 },
  { "everywhere", { "{}", 0.05, 30 }, .least_found = 0.99 },
  { "early", { AWS, 0.5, 3 }, .least_found = 0.99 },
  { "late", { AWS, 0.5, 53 }, .least_found = 0.99 },
  { "ended", { UPGRADES, 0.5, 8, 26 }, .least_found = 0.99 },
  { "returned", { UPGRADES, 0.25, 44 }, .earlier = { UPGRADES, 0.5, 5, 15 }, .least_found = 0.99 },
  { "worsened", { AWS, 0.5, 30 }, .earlier = { AWS, 0.1 }, .least_found = 0.99 },
  { "wrong-links", { OVN_MINOR, 0.8, 30 }, .earlier = { "{}", 0.001 }, .least_found = 0.99 },
  { "half-hidden", { "{'network':['ovn']}", 0.6, 20 }, { AWS, 0.9, 10 }, .least_found = 0.99 },
  { "hidden-later", { UPGRADES, 0.4, 12 }, { UPGRADES, 0.95, 30, 45 }, .least_found = 0.99 },
  { "old-unveiled", { UPGRADES, 0.3 }, { UPGRADES, 0.9, 0, 30 } },
  { "old-rare", { "{}", 0.006 } },
  { "old-common", { "{'network':['sdn'],'upgrade':['micro','minor']}", 0.15 } },
  { "old-platform", { "{'platform':['azure']}", 0.1 } },
};

/* 1,000 tests that fail 5% of the time, with 30 recent runs against 120. */
static void
test_shifts_among_many (void)
{
  static const int tests = 1000, rounds = 40;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  double threshold = shift_threshold (tests), alarms = 0, caught = 0;
  for (int i = 0; i < tests * rounds; i++)
    {
      Count baseline = draw (random, 120, 0.05), same = draw (random, 30, 0.05),
            worse = draw (random, 30, 0.4);
      alarms += shift_judge (&same, &baseline, 1, threshold).direction != SHIFT_NONE;
      caught += shift_judge (&worse, &baseline, 1, threshold).direction == SHIFT_JUMP;
    }
  g_test_message ("%.2f false alarms in %d tests; %.3f of jumps caught", alarms / rounds, tests,
                  caught / tests / rounds);
  g_assert_cmpfloat (alarms / rounds, <=, 1);
  g_assert_cmpfloat (caught / tests / rounds, >=, 0.8);
}

/* A fix that changed nothing, judged anew after each payload. */
static void
test_useless_fix_is_not_verified (void)
{
  double verified = 0;
  for (int trial = 0; trial < TRIALS; trial++)
    {
      g_autoptr (Tallies) tallies = release_with_fault ((SimulatedFault){ GCP_MICRO, 0.2 }, trial);
      gboolean ever = FALSE;
      for (int seen = 41; seen <= PAYLOADS; seen++)
        {
          g_autoptr (Tallies) so_far = tallies_copy (tallies);
          release_ship_fix (so_far, 40);
          FOREACH_CELL (cell, so_far)
            if (cell->step >= seen)
              cell->runs = cell->matched = 0;
          g_auto (Measurements) measurements = measurements_take (so_far, NULL, TRUE, RELEASE_END);
          ever |= measurements.fix.state == FIX_STATE_FIXED;
        }
      verified += ever;
    }
  g_test_message ("useless fixes ever verified: %.3f", verified / TRIALS);
  g_assert_cmpfloat (verified / TRIALS, <=, 0.01);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/coverage/wilson", test_wilson_covers);
  g_test_add_func ("/coverage/shifts", test_shifts_among_many);
  g_test_add_func ("/coverage/useless-fix", test_useless_fix_is_not_verified);
  for (guint i = 0; i < G_N_ELEMENTS (scenarios); i++)
    {
      g_autofree char *path = g_strconcat ("/coverage/fault/", scenarios[i].name, NULL);
      g_test_add_data_func (path, &scenarios[i], test_scenario);
    }
  return g_test_run ();
}
