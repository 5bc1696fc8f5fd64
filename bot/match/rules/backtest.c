#include "bot/match/rules/backtest.h"

#include "bot/match/rules/rules.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_runs.h"
#include "bot/search/deadline.h"
#include "bot/util/error.h"

/* A rule is too broad with less fixed text than this, */
#define MIN_FIXED_LENGTH 6
/* or when it hits more than this share of passing runs, */
#define MAX_PASSING_SHARE 0.05
/* or when most of all failures are hit, or most of its hits belong to other bugs, from this many hits on. */
#define MIN_HITS_FOR_MOST 10

#define EXAMPLES_PER_RESULT 3

typedef struct
{
  int runs;
  int hit;
} Outcomes;

typedef struct
{
  Bot *bot;
  Rule *rule;
  BugId original; /* of the rule's bug */
  RuleSet *set;
  int runs;
  int all_failures; /* also outside the rule's limits */
  Outcomes failed;
  Outcomes passed;
  int linked;
  int linked_elsewhere; /* and not to the rule's bug */
  json_object *jobs;    /* from a job, and from another bug's number, to its entry in the result */
  json_object *overlaps;
  json_object *examples;
} Backtest;

/* Adds one to @counter in the entry @key of @entries, and lends the entry. */
static json_object *
count_in (json_object *entries, const char *key, const char *counter)
{
  json_object *entry = json_get (entries, key);
  if (entry == NULL)
    entry = json_put_object (entries, key);
  json_put_int (entry, counter, json_get_int (entry, counter) + 1);
  return entry;
}

static gboolean
note_overlap (Backtest *test, BugId id, GError **error)
{
  if (!bot_may_show_bug (test->bot, id))
    return TRUE;
  g_autofree char *key = g_strdup_printf ("%" G_GINT64_FORMAT, id);
  json_object *entry = count_in (test->overlaps, key, "runs");
  if (json_get (entry, "bug") != NULL)
    return TRUE;

  g_autoptr (Bug) bug = store_bugs_get (test->bot->store, id, BUG_FIELDS_ONLY, error);
  if (bug == NULL)
    return FALSE;
  json_put_int (entry, "bug", id);
  json_put_string (entry, "summary", bug->summary);
  return TRUE;
}

static gboolean
note_links (Backtest *test, RunId run, GError **error)
{
  g_autoptr (GPtrArray) links = store_run_links (test->bot->store, run, error);
  if (links == NULL)
    return FALSE;

  gboolean here = FALSE, elsewhere = FALSE;
  for (guint i = 0; i < links->len; i++)
    {
      BugId bug = ((const Link *)links->pdata[i])->bug;
      gboolean own = bug == test->rule->bug || bug == test->original;
      here |= own;
      elsewhere |= bug != 0 && !own;
      if (bug != 0 && !own && !note_overlap (test, bug, error))
        return FALSE;
    }
  test->linked += here;
  test->linked_elsewhere += elsewhere && !here;
  return TRUE;
}

static void
add_example (Backtest *test, const Run *run, const RuleHit *hit)
{
  json_object *example = json_append_object (test->examples);
  g_autofree char *name = g_strconcat (run->job, "/", run->build, NULL);
  json_put_string (example, "run", name);
  json_put_string (example, "url", run->url);
  json_put_string (example, "result", run_result_name (run->result));
  json_put_string (example, "file", hit->file);
  json_put_int (example, "line", hit->line);
  json_put_string (example, "text", hit->text);
  json_put_int (example, "gap", hit->gap);
}

static gboolean
try_run (Backtest *test, const Run *run, GError **error)
{
  if (run->result == RUN_ABORTED)
    return TRUE;
  gboolean passed = run->result == RUN_SUCCESS;
  test->all_failures += !passed;
  if (!rule_covers_run (test->rule, run))
    return TRUE;

  g_autoptr (GPtrArray) hits = rules_apply (test->set, test->bot->store, run, error);
  if (hits == NULL)
    return FALSE;
  Outcomes *outcomes = passed ? &test->passed : &test->failed;
  test->runs++;
  outcomes->runs += !passed || run->has_logs || hits->len > 0;
  if (hits->len == 0)
    return TRUE;

  const RuleHit *hit = hits->pdata[0];
  if (hit->problem != NULL)
    return fail_with (error, ERROR_TOO_LARGE, "%s", hit->problem);
  if (++outcomes->hit <= EXAMPLES_PER_RESULT)
    add_example (test, run, hit);
  json_put_string (count_in (test->jobs, run->job, "hit"), "job", run->job);
  return note_links (test, run->id, error);
}

static gboolean
is_most (int part, int whole)
{
  return part >= MIN_HITS_FOR_MOST && 2 * part > whole;
}

/* A gap rule is meant to hit passing runs, and its pattern may well match every line. */
static void
judge_breadth (const Backtest *test, json_object *reasons)
{
  gboolean gap = test->rule->gap > 0;
  int hit = test->failed.hit + test->passed.hit;
  if (!gap && rules_fixed_length (test->set, 0) < MIN_FIXED_LENGTH)
    json_append_string (reasons, "vague");
  if (gap ? is_most (test->passed.hit, test->passed.runs)
          : test->passed.hit > MAX_PASSING_SHARE * test->passed.runs)
    json_append_string (reasons, "passing");
  if (is_most (test->failed.hit, test->all_failures))
    json_append_string (reasons, "common");
  if (is_most (test->linked_elsewhere, hit))
    json_append_string (reasons, "overlap");
}

static int
compare_counts (gconstpointer a, gconstpointer b, gpointer counter)
{
  return (int)(json_get_int ((json_object *)b, counter) - json_get_int ((json_object *)a, counter));
}

static void
append_ranked (json_object *array, json_object *entries, const char *counter)
{
  g_autoptr (GList) ranked = NULL;
  json_object_object_foreach (entries, key, entry)
    {
      (void)key;
      ranked = g_list_append (ranked, entry);
    }
  ranked = g_list_sort_with_data (ranked, compare_counts, (gpointer)counter);
  for (GList *item = ranked; item != NULL; item = item->next)
    json_append (array, json_object_get (item->data));
}

static void
put_outcomes (json_object *shown, const Outcomes *outcomes)
{
  json_put_int (shown, "runs", outcomes->runs);
  json_put_int (shown, "hit", outcomes->hit);
}

static json_object *
backtest_to_json (const Backtest *test, gint64 since)
{
  json_object *result = json_object_new_object ();
  json_put_time (result, "since", MAX (since, 0));
  json_put_int (result, "runs", test->runs);
  put_outcomes (json_put_object (result, "failed"), &test->failed);
  put_outcomes (json_put_object (result, "passed"), &test->passed);
  json_put_int (result, "linked", test->linked);
  append_ranked (json_put_array (result, "overlaps"), test->overlaps, "runs");
  append_ranked (json_put_array (result, "jobs"), test->jobs, "hit");
  json_put (result, "examples", json_object_get (test->examples));
  judge_breadth (test, json_put_array (result, "broad"));
  return result;
}

json_object *
rule_backtest (Bot *bot, Rule *rule, gint64 since, GError **error)
{
  g_autoptr (GPtrArray) alone = g_ptr_array_new ();
  g_ptr_array_add (alone, rule);
  g_autoptr (RuleSet) set = rules_compile (alone, RULES_FOR_TESTING, error);
  if (set == NULL || !rules_use_index (set, bot->store, error))
    return NULL;

  g_autoptr (json_object) jobs = json_object_new_object ();
  g_autoptr (json_object) overlaps = json_object_new_object ();
  g_autoptr (json_object) examples = json_object_new_array ();
  Backtest test = { bot, rule, .set = set, .jobs = jobs, .overlaps = overlaps, .examples = examples };
  g_autoptr (GPtrArray) runs =
      store_runs_list (bot->store, &(RunFilter){ .since = since, .until = bot->now }, error);
  if (runs == NULL || !store_bugs_original (bot->store, rule->bug, &test.original, error))
    return NULL;

  Deadline deadline = deadline_start (bot);
  for (guint i = 0; i < runs->len; i++)
    if (!deadline_check (&deadline, error) || !try_run (&test, runs->pdata[i], error))
      return NULL;
  return backtest_to_json (&test, since);
}
