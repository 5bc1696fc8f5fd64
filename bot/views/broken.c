#include "bot/views/broken.h"

#include "bot/facts/test_history.h"
#include "bot/measure/streak.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_news.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_tests.h"
#include "bot/util/clock.h"

#define HISTORY_RUNS 100
#define TESTS_PER_JOB 20

typedef struct
{
  Bot *bot;
  gint64 since;
  json_object *rows;
  json_object *confirmed; /* a boolean for each test that ranking_confirms () has looked at */
} Breakage;

/* The row of @subject, which may be empty. */
static json_object *
row_of (Breakage *breakage, Subject subject)
{
  JSON_FOREACH (row, breakage->rows)
    if (json_get_int (row, "bug") == subject.bug
        && g_strcmp0 (json_get_string (row, "cluster"), subject.cluster) == 0)
      return row;

  json_object *row = json_append_object (breakage->rows);
  json_put_nonzero (row, "bug", subject.bug);
  json_put_string (row, "cluster", subject.cluster);
  json_put_bool (row, "is_new", FALSE);
  json_put (row, "runs", NULL);
  json_put_array (row, "jobs");
  json_put_array (row, "tests");
  return row;
}

/* A test that broke in several jobs is listed once. */
static json_object *
entry_of (json_object *entries, const char *key, const char *name)
{
  JSON_FOREACH (entry, entries)
    if (g_str_equal (json_get_string (entry, key), name))
      return entry;
  return json_append_object (entries);
}

static gboolean
has_same_subject (gconstpointer a, gconstpointer b)
{
  const Link *first = a, *second = b;
  return first->bug == second->bug && g_strcmp0 (first->cluster, second->cluster) == 0;
}

/* Of the subjects of the @latest run: the one whose evidence is @test, or else one that the run @before the
 * streak did not have. */
static json_object *
row_of_cause (Breakage *breakage, RunId latest, RunId before, const char *test, GError **error)
{
  g_autoptr (GPtrArray) links = store_run_links (breakage->bot->store, latest, error);
  if (links == NULL)
    return NULL;
  g_autoptr (GPtrArray) earlier = store_run_links (breakage->bot->store, before, error);
  if (earlier == NULL)
    return NULL;

  const Link *cause = NULL;
  for (guint i = 0; i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      gboolean is_its_own = test != NULL && g_strcmp0 (link->test, test) == 0;
      gboolean is_new = !g_ptr_array_find_with_equal_func (earlier, link, has_same_subject, NULL);
      gboolean may_show = link->bug == 0 || bot_may_show_bug (breakage->bot, link->bug);
      if (may_show && (is_its_own || (is_new && cause == NULL)))
        cause = link;
    }
  return row_of (breakage, cause != NULL ? (Subject){ cause->bug, cause->cluster } : (Subject){ 0 });
}

/* There are far more tests than jobs, so a test must also meet the stricter rule of `tests --by broken`. */
static gboolean
ranking_confirms (Breakage *breakage, const char *test, gboolean *out_confirms, GError **error)
{
  if (json_get (breakage->confirmed, test) == NULL)
    {
      TestId id = 0;
      if (!store_test_id (breakage->bot->store, test, &id, error))
        return FALSE;
      TestQuery query = { .window = breakage->bot->now - breakage->since + 2 * WEEK };
      g_autoptr (TestHistory) history = test_history_of_one (breakage->bot, &query, id, error);
      if (history == NULL)
        return FALSE;
      json_put_bool (breakage->confirmed, test, test_history_record (history, id)->streak > 0);
    }
  *out_confirms = json_get_bool (breakage->confirmed, test);
  return TRUE;
}

/* @history is store_job_history (), of the job itself or of its runs that ran @test. */
static gboolean
streak_add (Breakage *breakage, const char *job, const char *test, json_object *history, GError **error)
{
  gboolean failed[HISTORY_RUNS];
  for (gsize i = 0; i < json_length (history); i++)
    failed[i] = json_get_bool (json_at (history, i), "failed");
  FailureStreak streak = streak_measure (failed, json_length (history));
  if (streak.telling == 0)
    return TRUE;
  gint64 clear_since = json_get_int (json_at (history, streak.length - streak.telling), "finished");
  if (clear_since <= breakage->since)
    return TRUE;

  gboolean is_confirmed = TRUE;
  if (test != NULL && !ranking_confirms (breakage, test, &is_confirmed, error))
    return FALSE;
  if (!is_confirmed)
    return TRUE;

  json_object *row = row_of_cause (breakage, json_get_int (json_at (history, 0), "run"),
                                   json_get_int (json_at (history, streak.length), "run"), test, error);
  if (row == NULL)
    return FALSE;
  const char *key = test != NULL ? "test" : "job", *name = test != NULL ? test : job;
  json_object *entry = entry_of (json_get (row, test != NULL ? "tests" : "jobs"), key, name);
  json_put_string (entry, key, name);
  json_put_int (entry, "failed", json_get_int (entry, "failed") + streak.length);
  if (test != NULL)
    json_put_int (entry, "in_jobs", json_get_int (entry, "in_jobs") + 1);
  return TRUE;
}

static gboolean
test_add (Breakage *breakage, const char *job, json_object *history, GArray *runs, const Failure *failure,
          GError **error)
{
  g_autoptr (GArray) outcomes = store_test_outcomes (breakage->bot->store, failure->test_id, runs, error);
  if (outcomes == NULL)
    return FALSE;

  g_autoptr (json_object) own = json_object_new_array ();
  for (guint i = 0; i < outcomes->len; i++)
    {
      TestOutcome outcome = g_array_index (outcomes, TestOutcome, i);
      if (!test_outcome_ran (outcome))
        continue;
      json_object *run = json_append_object (own);
      json_merge (run, json_at (history, i));
      json_put_bool (run, "failed", outcome == TEST_FAILED);
    }
  return streak_add (breakage, job, failure->test, own, error);
}

/* A test is looked at only if it failed in the latest run and did not pass in the one before. */
static gboolean
tests_add (Breakage *breakage, const char *job, json_object *history, GError **error)
{
  Store *store = breakage->bot->store;
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (RunId));
  JSON_FOREACH (run, history)
    g_array_append_vals (runs, &(RunId){ json_get_int (run, "run") }, 1);
  g_autoptr (GPtrArray) failures = store_run_failures (store, g_array_index (runs, RunId, 0), error);
  if (failures == NULL)
    return FALSE;
  g_autoptr (TestResults) before = store_run_results (store, g_array_index (runs, RunId, 1), error);
  if (before == NULL)
    return FALSE;

  for (guint i = 0, examined = 0; i < failures->len && examined < TESTS_PER_JOB; i++)
    {
      const Failure *failure = failures->pdata[i];
      TestOutcome earlier = test_results_get (before, failure->test_id);
      if (!failure_is_hard (failure) || earlier == TEST_PASSED || earlier == TEST_FLAKED)
        continue;
      examined++;
      if (!test_add (breakage, job, history, runs, failure, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
jobs_add (Breakage *breakage, GError **error)
{
  Bot *bot = breakage->bot;
  g_autoptr (json_object) failing = store_failing_jobs (bot->store, breakage->since, bot->now, error);
  JSON_FOREACH (row, failing)
    {
      const char *job = json_get_string (row, "job");
      g_autoptr (json_object) history = store_job_history (bot->store, job, json_get_string (row, "release"),
                                                           bot->now, HISTORY_RUNS, error);
      if (history == NULL)
        return FALSE;
      if (json_get_bool (json_at (history, 1), "failed")
          && (!streak_add (breakage, job, NULL, history, error)
              || !tests_add (breakage, job, history, error)))
        return FALSE;
    }
  return failing != NULL;
}

static gboolean
new_subjects_add (Breakage *breakage, GError **error)
{
  g_autoptr (json_object) subjects =
      store_new_subjects (breakage->bot->store, breakage->since, breakage->bot->now, error);
  JSON_FOREACH (subject, subjects)
    {
      json_object *row =
          row_of (breakage, (Subject){ json_get_int (subject, "bug"), json_get_string (subject, "cluster") });
      json_put_bool (row, "is_new", TRUE);
      json_put_int (row, "runs", json_get_int (subject, "runs"));
    }
  return subjects != NULL;
}

static int
compare_harm (const void *a, const void *b)
{
  json_object *first = *(json_object *const *)a, *second = *(json_object *const *)b;
  int order = (int)json_length (json_get (second, "jobs")) - (int)json_length (json_get (first, "jobs"));
  if (order == 0)
    order = (int)json_length (json_get (second, "tests")) - (int)json_length (json_get (first, "tests"));
  return order != 0 ? order : (int)(json_get_int (second, "runs") - json_get_int (first, "runs"));
}

json_object *
broken_view (Bot *bot, gint64 since, GError **error)
{
  g_autoptr (json_object) rows = json_object_new_array ();
  g_autoptr (json_object) confirmed = json_object_new_object ();
  Breakage breakage = { bot, since, rows, confirmed };
  if (!jobs_add (&breakage, error) || !new_subjects_add (&breakage, error))
    return NULL;
  json_object_array_sort (rows, compare_harm);
  return g_steal_pointer (&rows);
}
