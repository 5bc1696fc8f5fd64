/* The policies, on made-up facts. */
#include "bot/decide/policies.h"
#include "bot/decide/told.h"

#define NOW (1000 * DAY)
#define BUG 7
#define CLUSTER "c1"
#define FIX_PAYLOAD "p9"
#define SIGNATURE "error: cluster operator dns did not renew its lease in time"

typedef struct
{
  const char *key; /* NULL ends a list */
  ActionState state;
  int days_ago;
} Earlier;

/* Members left out make an open bug in DNS that ten runs have matched, the latest today. */
typedef struct
{
  const char *name;
  const char *expected; /* the keys of the plan; ? marks those that need approval */
  PolicyInput input;    /* only its plain members */
  int days_unseen;
  Earlier past[3];
  int new_variant_runs;

  BugState state;
  int days_in_state;
  gboolean restricted;
  const char *keywords; /* separated by spaces */
  BugChange history[3];

  DuplicateCandidate rival; /* a bug filed earlier, without its .bug */
  gboolean rival_is_later;
  const char *other_signature; /* of half of the runs */

  gboolean is_cluster;
  const char *mark;
  gboolean has_near_miss;
} Case;

static Config *config;

static Bug *
bug_make (BugId id, const Case *test)
{
  Bug *bug = bug_from_json (NULL);
  bug->id = id;
  bug->created = NOW - 200 * DAY;
  bug->restricted = test->restricted;
  bug->state = test->state;
  bug->state_since = NOW - test->days_in_state * DAY;
  g_free (bug->component);
  bug->component = g_strdup ("DNS");
  g_free (bug->assignee);
  bug->assignee = g_strdup ("dev@example.com");
  g_strfreev (bug->keywords);
  bug->keywords = g_strsplit (test->keywords ?: "", " ", -1);
  for (const BugChange *change = test->history; change->added != NULL; change++)
    bug_add_change (bug, change);
  return bug;
}

static GPtrArray *
links_make (const char *other_signature)
{
  GPtrArray *links = g_ptr_array_new_with_free_func ((GDestroyNotify)link_free);
  for (int i = 0; i < 10; i++)
    {
      Link *link = g_new0 (Link, 1);
      link->signatures = g_strsplit (other_signature && i % 2 ? other_signature : SIGNATURE, "\n", 1);
      g_ptr_array_add (links, link);
    }
  return links;
}

/* Each told of the statement "old", or of no variant and a steady rate. */
static GPtrArray *
past_make (const Earlier *earlier)
{
  g_autoptr (GArray) no_variants = g_array_new (FALSE, FALSE, sizeof (VariantRuns));
  PolicyInput then = { .variants = no_variants, .statement_fingerprint = "old", .open_questions = 1 };
  GPtrArray *past = g_ptr_array_new_with_free_func ((GDestroyNotify)action_free);
  for (; earlier->key != NULL; earlier++)
    {
      Action *action = action_new (ACTION_COMMENT, BUG, earlier->key);
      action->id = past->len + 1;
      action->state = earlier->state;
      action->planned = action->sent = NOW - earlier->days_ago * DAY;
      if (g_str_has_prefix (earlier->key, "impact"))
        told_note_statement (action, &then);
      else
        told_note_sighting (action, &then, NULL);
      g_ptr_array_add (past, action);
    }
  return past;
}

static char *
plan_describe (const Plan *plan)
{
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < plan->decisions->len; i++)
    {
      const Action *action = ((const Decision *)plan->decisions->pdata[i])->action;
      g_string_append_printf (text, "%s%s%s%s", i > 0 ? " " : "", action->key, action->edit.component ?: "",
                              action->needs_approval ? "?" : "");
    }
  return g_string_free (text, FALSE);
}

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (Bug) bug = bug_make (BUG, test);
  g_autoptr (Bug) other = bug_make (test->rival_is_later ? BUG + 1 : BUG - 1, &(Case){ 0 });
  Cluster cluster = { CLUSTER, "lease was lost", .sample = "lease was lost", .mark = (char *)test->mark };
  g_autoptr (GPtrArray) links = links_make (test->other_signature);
  g_autoptr (GPtrArray) past = past_make (test->past);
  g_autoptr (GPtrArray) near_misses = g_ptr_array_new ();
  g_autoptr (GArray) rivals = g_array_new (FALSE, FALSE, sizeof (DuplicateCandidate));
  g_autoptr (GArray) variants = g_array_new (FALSE, FALSE, sizeof (VariantRuns));
  DuplicateCandidate rival = test->rival;
  rival.bug = other;
  g_array_append_val (rivals, rival);
  g_array_append_vals (variants, &(VariantRuns){ "platform gcp", test->new_variant_runs }, 1);
  if (test->has_near_miss)
    g_ptr_array_add (near_misses, other);

  PolicyInput input = test->input;
  input.config = config;
  input.now = NOW;
  input.subject = test->is_cluster ? (Subject){ 0, CLUSTER } : (Subject){ BUG };
  input.bug = test->is_cluster ? NULL : bug;
  input.cluster = test->is_cluster ? &cluster : NULL;
  input.links = links;
  input.past = past;
  input.rivals = rivals;
  input.variants = variants;
  input.near_misses = near_misses;
  input.own = (DuplicateCandidate){ bug, 10 };
  input.fix_payload = FIX_PAYLOAD;
  input.last_seen = input.last_counted = NOW - test->days_unseen * DAY;
  input.first_counted = input.first_counted ?: input.last_counted - WEEK;
  if (input.total.runs == 0)
    input.total = (Count){ 100, 10 };

  g_autoptr (Plan) plan = policies_decide (&input);
  g_autofree char *planned = plan_describe (plan);
  g_assert_cmpstr (planned, ==, test->expected);
}

// clang-format off
#define SIGHTED(days) { "sighting:7:first", ACTION_DONE, days }
#define TOLD .past = { SIGHTED (1) }
#define TWO_CLUES .owner_evidence = { .log = "Etcd", .test = "etcd" }
#define OWNED_CLUSTER .tracker_is_fresh = TRUE, .owner_evidence = { .symptom = "Etcd" }
#define BLOCKER "Upgrades UpgradeBlocker"
#define MOVED(from, bot) { .by_bot = (bot), .field = BUG_FIELD_COMPONENT, .removed = (from), .added = "DNS" }
#define UPGRADE_REGRESSION .strikes_only_upgrades = TRUE, .regression = REGRESSION_YES

static const Case CASES[] = {
  { "sighting/first", "sighting:7:first" },
  { "sighting/too-old", "", .days_unseen = 15 },
  { "sighting/restricted", "", .restricted = TRUE },
  { "sighting/closed", "", .state = BUG_DECLINED },
  { "sighting/rejected", "", { .trend = TREND_RISE }, .past = { { "sighting:7:first", ACTION_REJECTED, 9 } } },
  { "sighting/withdrawn", "sighting:7:first", .past = { { "sighting:7:first", ACTION_WITHDRAWN, 9 } } },
  { "sighting/sources-awaited", "sighting:7:first", { .awaits_sources = TRUE, .fix = FIX_STATE_NOT_FIXED } },
  { "sighting/fix-too-early", "sighting:7:first", { .fix = FIX_STATE_TOO_EARLY } },
  { "sighting/fix-seems-to-work", "", { .fix = FIX_STATE_TOO_EARLY, .fix_seems_to_work = TRUE } },
  { "update/no-news", "", .past = { SIGHTED (4) } },
  { "update/new-variant", "update:7:after-1", .past = { SIGHTED (4) }, .new_variant_runs = 3 },
  { "update/stray-variant", "", .past = { SIGHTED (4) }, .new_variant_runs = 2 },
  { "update/too-soon", "", { .trend = TREND_RISE }, .past = { SIGHTED (2) } },
  { "update/rise", "update:7:after-1", { .trend = TREND_RISE }, .past = { SIGHTED (4) } },
  { "update/fall", "update:7:after-1", { .trend = TREND_FALL }, .past = { SIGHTED (4) } },
  { "update/fall-with-fix", "", { .trend = TREND_FALL, .fix = FIX_STATE_TOO_EARLY }, .past = { SIGHTED (4) } },
  { "update/summary", "update:7:after-1", { .unreported_runs = 10 }, .past = { SIGHTED (7) } },
  { "update/summary-of-few", "", { .unreported_runs = 9 }, .past = { SIGHTED (7) } },
  { "update/summary-after-another-write", "", { .unreported_runs = 10 },
    .past = { SIGHTED (9), { "quiet:7:", ACTION_DONE, 2 } } },

  { "fix/works", "verified:7:p9", { .fix = FIX_STATE_FIXED }, .state = BUG_FIX_MERGED },
  { "fix/works-and-closed", "", { .fix = FIX_STATE_FIXED }, .state = BUG_FIXED },
  { "fix/refuted-before", "", { .fix = FIX_STATE_FIXED }, .past = { { "not-fixed:7:p9", ACTION_DONE, 9 } } },
  { "fix/second-attempt", "verified:7:p9", { .fix = FIX_STATE_FIXED },
    .past = { { "not-fixed:7:p5", ACTION_DONE, 9 } } },
  { "fix/fails", "not-fixed:7:p9", { .fix = FIX_STATE_NOT_FIXED }, TOLD },
  { "fix/failed-and-ended", "", { .fix = FIX_STATE_NOT_FIXED, .has_ended = TRUE }, TOLD },
  { "fix/reopen", "reopen:7:p9", { .fix = FIX_STATE_NOT_FIXED }, .state = BUG_FIXED, .days_in_state = 2 },
  { "fix/closed-after-last-failure", "", { .fix = FIX_STATE_NOT_FIXED }, .state = BUG_FIXED, .days_unseen = 1 },
  { "fix/closed-despite-warning", "", { .fix = FIX_STATE_NOT_FIXED }, .state = BUG_FIXED, .days_in_state = 2,
    .past = { { "not-fixed:7:p9", ACTION_DONE, 5 } } },
  { "fix/unknown-and-recurs", "recurrence:7:", { .after_closing = { 20, 3 } }, .state = BUG_FIXED },
  { "fix/unknown-and-rare", "", { .after_closing = { 20, 2 } }, .state = BUG_FIXED },

  { "quiet/jobs-ran", "quiet:7:", { .until_last_seen = { 50, 10 }, .since_last_seen = { 100, 0 } },
    .days_unseen = 30 },
  { "quiet/jobs-stopped", "", { .until_last_seen = { 50, 10 }, .since_last_seen = { 3, 0 } }, .days_unseen = 30 },
  { "quiet/too-soon", "", { .until_last_seen = { 50, 10 }, .since_last_seen = { 100, 0 } }, .days_unseen = 29 },

  { "two-faults/unlike", "two-faults:7:", TOLD, .other_signature = "panic: disk quota exceeded" },
  { "two-faults/alike", "", TOLD, .other_signature = "error: cluster operator ingress did not renew its lease in time" },

  { "duplicate/of-earlier", "duplicate:7:", TOLD, .rival = { .runs = 10, .shared = 8 } },
  { "duplicate/few-shared", "", TOLD, .rival = { .runs = 7, .shared = 7 } },
  { "duplicate/of-wider", "", TOLD, .rival = { .runs = 13, .shared = 10 } },
  { "duplicate/of-later", "", TOLD, .rival = { .runs = 10, .shared = 10 }, .rival_is_later = TRUE },
  { "duplicate/of-later-cause", "duplicate:7:", TOLD, .rival = { NULL, 10, 10, TRUE }, .rival_is_later = TRUE },
  { "duplicate/every-run-fails", "duplicate:7:?", { .rate = { 10, 10 } }, TOLD, .rival = { NULL, 10, 10 } },
  { "duplicate/is-not-moved", "duplicate:7:", { TWO_CLUES }, TOLD, .rival = { NULL, 10, 10 } },

  { "reassign/two-clues", "reassign:7:Etcd", { TWO_CLUES }, TOLD },
  { "reassign/one-clue", "", { .owner_evidence = { .log = "Etcd", .symptom = "Etcd" } }, TOLD },
  { "reassign/already-there", "", { .owner_evidence = { .log = "dns", .test = "dns" } }, TOLD },
  { "reassign/moved-by-a-person", "reassign:7:Etcd?", { TWO_CLUES }, TOLD, .history = { MOVED ("Node", FALSE) } },
  { "reassign/moved-from-there", "owner:7:", { TWO_CLUES }, TOLD, .history = { MOVED ("Etcd", FALSE) } },
  { "reassign/moved-by-the-bot", "", { TWO_CLUES }, TOLD, .history = { MOVED ("Node", TRUE) } },

  { "blocker/open-questions", "impact:7:first needinfo:7: keywords:7:ImpactStatementRequested",
    { .open_questions = 1 }, TOLD, .keywords = BLOCKER },
  { "blocker/all-answered", "impact:7:first keywords:7:ImpactStatementProposed", TOLD, .keywords = BLOCKER },
  { "blocker/same-statement", "", { .statement_fingerprint = "old" }, .keywords = BLOCKER " ImpactStatementRequested",
    .past = { SIGHTED (1), { "impact:7:first", ACTION_DONE, 9 } } },
  { "blocker/revised", "impact:7:after-2", { .statement_fingerprint = "new" },
    .keywords = BLOCKER " ImpactStatementProposed", .past = { SIGHTED (1), { "impact:7:first", ACTION_DONE, 3 } } },
  { "blocker/suggested", "blocker:7:UpgradeBlocker,Upgrades?", { UPGRADE_REGRESSION }, TOLD },
  { "blocker/ruled-out", "", { UPGRADE_REGRESSION }, TOLD,
    .history = { { .field = BUG_FIELD_KEYWORD, .removed = "UpgradeBlocker", .added = "" } } },
  { "blocker/long-closed", "blocker-closed:7:UpgradeBlocker", .keywords = BLOCKER, .state = BUG_DECLINED,
    .days_in_state = 60 },
  { "blocker/edge-stays-on-record", "", .keywords = BLOCKER " UpdateRecommendationsBlocked",
    .state = BUG_DECLINED, .days_in_state = 60 },

  { "file/lasting", "file:c1:Etcd", { OWNED_CLUSTER }, .is_cluster = TRUE },
  { "file/near-a-bug", "file:c1:Etcd?", { OWNED_CLUSTER }, .is_cluster = TRUE, .has_near_miss = TRUE },
  { "file/no-owner", "", { .tracker_is_fresh = TRUE }, .is_cluster = TRUE },
  { "file/stale-tracker", "", { .owner_evidence = { .log = "Etcd" } }, .is_cluster = TRUE },
  { "file/few-runs", "", { OWNED_CLUSTER, .total = { 100, 4 } }, .is_cluster = TRUE },
  { "file/young", "", { OWNED_CLUSTER, .first_counted = NOW - HOUR }, .is_cluster = TRUE },
  { "file/over", "", { OWNED_CLUSTER }, .is_cluster = TRUE, .days_unseen = 4 },
  { "file/marked", "", { OWNED_CLUSTER }, .is_cluster = TRUE, .mark = CLUSTER_IGNORED },
  { "file/rejected", "", { OWNED_CLUSTER }, .is_cluster = TRUE, .past = { { "file:c1:", ACTION_REJECTED, 1 } } },
};
// clang-format on

static void
test_ownership (void)
{
  static const SuspectedChange sure[] = { { "A", 0.9, .confident = TRUE } };
  static const SuspectedChange ahead[] = { { "A", 0.6, .tied_by_content = TRUE }, { "B", 0.3 } };
  static const SuspectedChange close[] = { { "A", 0.6, .tied_by_content = TRUE }, { "B", 0.5 } };
  static const SuspectedChange untied[] = { { "A", 0.6 } };
  static const struct
  {
    OwnerEvidence evidence;
    const char *of_filed_bug, *of_new_bug;
  } cases[] = {
    { { 0 }, NULL, NULL },
    { { .log = "A", .test = "B" }, NULL, "A" },
    { { .log = "A", .test = "B", .scope = "b" }, "B", "B" },
    { { .fix = "A", .log = "B", .test = "C", .scope = "C" }, "C", "C" },
    { { .symptom = "A" }, NULL, "A" },
    { { .log = "B", .test = "A", .symptom = "A" }, NULL, "B" },
    { { .log = "B", .suspects = sure, 1 }, NULL, "A" },
    { { .suspects = ahead, 2 }, "A", "A" },
    { { .suspects = close, 2 }, NULL, NULL },
    { { .suspects = untied, 1 }, NULL, NULL },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_test_message ("case %zu", i);
      g_assert_cmpstr (ownership_weigh (&cases[i].evidence, OWNER_OF_FILED_BUG).owner, ==,
                       cases[i].of_filed_bug);
      g_assert_cmpstr (ownership_weigh (&cases[i].evidence, OWNER_OF_NEW_BUG).owner, ==, cases[i].of_new_bug);
    }
}

static void
test_main_test (void)
{
  /* The tests of the links, the latest first. A dash is a log line. */
  static const char *const cases[][2] = {
    { "b a a", "a" }, { "- a a", "a" }, { "a a b b", NULL }, { "a - -", NULL }, { "", NULL },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (GStrv) tests = g_strsplit (cases[i][0], " ", -1);
      g_autoptr (GPtrArray) links = g_ptr_array_new_with_free_func (g_free);
      for (char **test = tests; *test != NULL; test++)
        g_ptr_array_add (links, g_memdup2 (&(Link){ .test = **test == '-' ? NULL : *test }, sizeof (Link)));
      g_assert_cmpstr (links_main_test (links), ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (Config) defaults = config = config_parse ("", 0, "regbot.yaml", &error);
  g_assert_no_error (error);
  for (gsize i = 0; i < G_N_ELEMENTS (CASES); i++)
    {
      g_autofree char *path = g_strconcat ("/decide/", CASES[i].name, NULL);
      g_test_add_data_func (path, &CASES[i], test_case);
    }
  g_test_add_func ("/decide/ownership", test_ownership);
  g_test_add_func ("/decide/main-test", test_main_test);
  return g_test_run ();
}
