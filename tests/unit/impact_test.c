/* The recommendation, the effects and the blocked edge, with the default configuration. */
#include "bot/config/config.h"
#include "bot/impact/blocked_edge.h"
#include "bot/impact/effects.h"
#include "bot/impact/exposure.h"
#include "bot/impact/recommendation.h"
#include "tests/unit/simulated_release.h"

#define INSTALL(platform) "{'platform':'" platform "','upgrade':'none'}"
#define UPGRADE(platform) "{'platform':'" platform "','upgrade':'minor'}"

static const char CONFIG[] = "impact:\n"
                             "  fleet: {platform: {aws: 50%, gcp: 20%}, network: {ovn: 10%}}\n"
                             "  promql: {platform: {aws: a, gcp: g}}\n";
static Config *config;

static void
test_recommendations (void)
{
  static const struct
  {
    const char *reason;
    Regression regression;
    int judged_runs;
    struct
    {
      const char *variants;
      Count count;
    } jobs[3];
  } cases[] = {
    { "no-matches", REGRESSION_UNKNOWN, 50, { { UPGRADE ("aws"), { 50, 0 } } } },
    { "no-regression", REGRESSION_NO, 50, { { UPGRADE ("aws"), { 50, 25 } } } },
    { "frequent-regression", REGRESSION_YES, 50, { { UPGRADE ("aws"), { 50, 25 } } } },
    { "regression-unknown", REGRESSION_UNKNOWN, 50, { { UPGRADE ("aws"), { 50, 25 } } } },
    { "rate-unclear", REGRESSION_YES, 50, { { UPGRADE ("aws"), { 50, 2 } } } },
    { "rare", REGRESSION_YES, 400, { { UPGRADE ("aws"), { 200, 1 } }, { UPGRADE ("gcp"), { 200, 1 } } } },
    { "too-few-runs", REGRESSION_YES, 2, { { INSTALL ("aws"), { 400, 0 } }, { UPGRADE ("aws"), { 2, 2 } } } },
    { "not-rare-everywhere",
      REGRESSION_YES,
      402,
      { { UPGRADE ("aws"), { 400, 0 } }, { UPGRADE ("gcp"), { 2, 2 } } } },
    { "installs-only",
      REGRESSION_YES,
      40,
      { { INSTALL ("aws"), { 40, 30 } }, { UPGRADE ("aws"), { 40, 0 } } } },
    /* Upgrades on another platform do not show that this one's are spared. */
    { "frequent-regression",
      REGRESSION_YES,
      40,
      { { INSTALL ("gcp"), { 40, 30 } }, { INSTALL ("aws"), { 40, 0 } }, { UPGRADE ("aws"), { 40, 0 } } } },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Tallies) tallies = release_new ();
      for (int job = 0; job < 3 && cases[i].jobs[job].variants != NULL; job++)
        {
          release_add_job (tallies, cases[i].jobs[job].variants, cases[i].jobs[job].count.runs, PAYLOADS);
          g_array_index (tallies->cells, Cell, job).matched = cases[i].jobs[job].count.matched;
        }
      g_auto (Measurements) measurements = measurements_take (tallies, NULL, FALSE, RELEASE_END);
      g_auto (Risk) risk = risk_measure (&config->impact, tallies, &measurements);
      g_test_message ("case %zu", i);
      g_assert_cmpstr (recommendation_make (&config->impact, &risk, cases[i].regression).reason, ==,
                       cases[i].reason);
      g_assert_cmpint (risk.rate.runs, ==, cases[i].judged_runs);
    }
}

static void
test_fleet_and_edge (void)
{
  static const struct
  {
    const char *scope;
    double share;
    const char *promql;
    guint unmatched;
  } cases[] = {
    { "{}", -1, NULL, 0 },
    { "{'platform':['gcp'],'upgrade':['minor']}", 0.2, "max(g)", 0 },
    { "{'platform':['aws','gcp'],'network':['ovn']}", 0.07, "clamp_max(max(a) + max(g), 1)", 1 },
    { "{'platform':['aws','metal']}", -1, NULL, 1 },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (Scope) scope = scope_parse (cases[i].scope);
      g_assert_cmpfloat_with_epsilon (exposure_fleet_share (&config->impact, &scope), cases[i].share, 1e-9);

      EdgeFacts facts = {
        1, "etcd: 2 members leave", NULL, &scope, (char *[]){ "4.5", NULL }, "4.6.1", "4.6.2", "4.6.3"
      };
      g_autoptr (BlockedEdge) edge = blocked_edge_draft (&config->impact, &facts, NULL);
      g_assert_cmpstr (edge->file, ==, "blocked-edges/4.6.2-EtcdMembersLeave.yaml");
      g_assert_cmpstr (edge->from, ==, "^4[.]5[.].*$");
      g_assert_cmpstr (edge->promql, ==, cases[i].promql);
      g_assert_cmpuint (edge->unmatched_variants->len, ==, cases[i].unmatched);
    }
}

static void
test_how_upgrades_end (void)
{
  static const struct
  {
    const char *from, *test, *text;
    gboolean blind;
    int hung, unclear, completed;
  } cases[] = {
    { "4.5.1", "own", "Cluster did not complete upgrade", FALSE, 1, 0, 0 },
    { "4.5.1", "other", "Cluster did not complete upgrade", FALSE, 0, 1, 0 },
    { "4.5.1", "own", "slow", TRUE, 0, 1, 0 },
    { "4.5.1", "own", "slow", FALSE, 0, 0, 1 },
    { NULL, "own", "slow", FALSE, 0, 0, 0 },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Run) run = run_new ("ci", "job", "1");
      run->from_payload = g_strdup (cases[i].from);
      g_autoptr (GPtrArray) failures = g_ptr_array_new ();
      Failure failure = { .test = (char *)cases[i].test, .text = (char *)cases[i].text };
      g_ptr_array_add (failures, &failure);

      g_autoptr (Effects) effects = effects_new (&config->impact);
      effects_add_run (effects, run, cases[i].blind, failures, (char *[]){ "own", NULL });
      g_test_message ("case %zu", i);
      g_assert_cmpint (effects->hung, ==, cases[i].hung);
      g_assert_cmpint (effects->unclear, ==, cases[i].unclear);
      g_assert_cmpint (effects->completed, ==, cases[i].completed);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  config = config_parse (CONFIG, strlen (CONFIG), "regbot.yaml", NULL);
  g_test_add_func ("/impact/recommendations", test_recommendations);
  g_test_add_func ("/impact/fleet-and-edge", test_fleet_and_edge);
  g_test_add_func ("/impact/how-upgrades-end", test_how_upgrades_end);
  int status = g_test_run ();
  config_unref (config);
  return status;
}
