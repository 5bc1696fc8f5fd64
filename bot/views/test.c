/* One test's history. */
#include "bot/facts/owners.h"
#include "bot/facts/project.h"
#include "bot/measure/stats.h"
#include "bot/ports/store_test_history.h"
#include "bot/ports/store_tests.h"
#include "bot/text/test_name.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"
#include "bot/util/text.h"
#include "bot/views/links.h"
#include "bot/views/test_row.h"
#include "bot/views/tests.h"

#define NAMES_SUGGESTED 5
#define LATEST_FAILURES 5

/* An array of TestId. */
static GArray *
tests_that_fit (GPtrArray *names, const char *typed, gboolean (*fits) (const char *, const char *))
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (TestId));
  for (TestId test = 0; test < names->len; test++)
    if (names->pdata[test] != NULL && fits (names->pdata[test], typed))
      g_array_append_val (found, test);
  return found;
}

static gboolean
is_same_text (const char *name, const char *typed)
{
  return strcmp (name, typed) == 0;
}

/* 0 with an @error. */
static TestId
find_test (GPtrArray *names, const char *typed, GError **error)
{
  static gboolean (*const ways[]) (const char *, const char *) = { is_same_text, test_names_equal,
                                                                   test_name_has };
  g_autoptr (GArray) found = NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (ways) && (found == NULL || found->len == 0); i++)
    {
      g_clear_pointer (&found, g_array_unref);
      found = tests_that_fit (names, typed, ways[i]);
    }
  if (found->len == 1)
    return g_array_index (found, TestId, 0);
  if (found->len == 0)
    return fail_with (error, ERROR_NOT_FOUND, "no test's name has '%s'; `tests` lists them", typed);

  g_autoptr (GString) some = g_string_new (NULL);
  for (guint i = 0; i < MIN (found->len, NAMES_SUGGESTED); i++)
    g_string_append_printf (some, "\n  %s", (char *)names->pdata[g_array_index (found, TestId, i)]);
  return fail_with (error, ERROR_USAGE, "%u tests fit '%s'; give more of the name, as in:%s", found->len,
                    typed, some->str);
}

/* The runs that ran the test and have one day, payload, job or value of a variant. */
typedef struct
{
  Count failures;
  int flaked;
  gint64 first_finished;
  char *variant; /* or NULL */
  char *value;
} Group;

static void
group_free (gpointer data)
{
  Group *group = data;
  g_free (group->variant);
  g_free (group->value);
  g_free (group);
}

static GHashTable *
groups_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, group_free);
}

static void
group_add (Group *group, const Group *more)
{
  if (group->failures.runs == 0 || more->first_finished < group->first_finished)
    group->first_finished = more->first_finished;
  group->failures = count_plus (group->failures, more->failures);
  group->flaked += more->flaked;
}

static void
groups_add (GHashTable *groups, const char *variant, const char *value, const Group *more)
{
  g_autofree char *key = g_strconcat (value, "\n", variant, NULL);
  Group *group = g_hash_table_lookup (groups, key);
  if (group == NULL)
    {
      group = g_memdup2 (&(Group){ .variant = g_strdup (variant), .value = g_strdup (value) }, sizeof *group);
      g_hash_table_insert (groups, g_steal_pointer (&key), group);
    }
  group_add (group, more);
}

static int
compare_oldest (gconstpointer a, gconstpointer b)
{
  const Group *first = a, *second = b;
  if (first->first_finished != second->first_finished)
    return first->first_finished < second->first_finished ? -1 : 1;
  return strcmp (first->value, second->value);
}

static int
compare_worst (gconstpointer a, gconstpointer b)
{
  const Group *first = a, *second = b;
  if (g_strcmp0 (first->variant, second->variant) != 0)
    return g_strcmp0 (first->variant, second->variant);
  double difference = count_rate (second->failures) - count_rate (first->failures);
  if (difference != 0)
    return difference > 0 ? 1 : -1;
  return strcmp (first->value, second->value);
}

static json_object *
groups_view (GHashTable *groups, const char *key, GCompareFunc compare)
{
  g_autoptr (GList) sorted = g_list_sort (g_hash_table_get_values (groups), compare);
  json_object *rows = json_object_new_array ();
  for (const GList *each = sorted; each != NULL; each = each->next)
    {
      const Group *group = each->data;
      json_object *row = json_append_object (rows);
      if (group->variant != NULL)
        json_put_string (row, "variant", group->variant);
      json_put_string (row, key, group->value);
      failures_put (row, group->failures);
      json_put_int (row, "flaked", group->flaked);
    }
  return rows;
}

/* A variant with one value tells nothing. */
static void
drop_constant_variants (GHashTable *variants, int runs)
{
  GHashTableIter each;
  g_hash_table_iter_init (&each, variants);
  for (gpointer group; g_hash_table_iter_next (&each, NULL, &group);)
    if (((Group *)group)->failures.runs == runs)
      g_hash_table_iter_remove (&each);
}

static void
put_jobs (json_object *view, const HistoryRuns *tested, const Group *of_jobs)
{
  g_autoptr (GHashTable) jobs = groups_new ();
  g_autoptr (GHashTable) variants = groups_new ();
  for (guint i = 0; i < tested->jobs->len; i++)
    {
      const HistoryJob *job = tested->jobs->pdata[i];
      if (of_jobs[i].failures.runs == 0)
        continue;
      groups_add (jobs, NULL, job->name, &of_jobs[i]);
      json_object_object_foreach (job->variants, variant, value)
        groups_add (variants, variant, json_object_get_string (value), &of_jobs[i]);
    }
  drop_constant_variants (variants, (int)json_get_int (view, "runs"));
  json_put (view, "by_variant", groups_view (variants, "value", compare_worst));
  json_put (view, "by_job", groups_view (jobs, "job", compare_worst));
}

static void
put_groups (json_object *view, const TestHistory *history)
{
  const HistoryRuns *tested = history->tested;
  g_autoptr (GHashTable) days = groups_new ();
  g_autoptr (GHashTable) payloads = groups_new ();
  g_autofree Group *of_jobs = g_new0 (Group, tested->jobs->len + 1);
  int unknown = 0;
  for (guint i = 0; i < tested->runs->len; i++)
    {
      const HistoryRun *run = history_run (tested, i);
      TestOutcome outcome = g_array_index (history->outcomes, TestOutcome, i);
      unknown += outcome == TEST_UNKNOWN;
      if (!test_outcome_ran (outcome))
        continue;

      Group one = { { 1, outcome == TEST_FAILED }, outcome == TEST_FLAKED, run->finished };
      g_autofree char *date = time_format (run->finished);
      *strchr (date, 'T') = '\0';
      groups_add (days, NULL, date, &one);
      if (run->payload != NULL)
        groups_add (payloads, NULL, run->payload, &one);
      group_add (&of_jobs[run->job], &one);
    }
  json_put_int (view, "unknown", unknown);
  json_put (view, "by_day", groups_view (days, "date", compare_oldest));
  json_put (view, "by_payload", groups_view (payloads, "payload", compare_oldest));
  put_jobs (view, tested, of_jobs);
}

static int
compare_latest (gconstpointer a, gconstpointer b)
{
  const HistoryRun *first = a, *second = b;
  if (first->finished != second->finished)
    return first->finished > second->finished ? -1 : 1;
  return first->id > second->id ? -1 : 1;
}

/* An array of RunId, the latest first. */
static GArray *
failed_runs (const TestHistory *history)
{
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (HistoryRun));
  for (guint i = 0; i < history->outcomes->len; i++)
    if (g_array_index (history->outcomes, TestOutcome, i) == TEST_FAILED)
      g_array_append_vals (runs, history_run (history->tested, i), 1);
  g_array_sort (runs, compare_latest);

  GArray *ids = g_array_new (FALSE, FALSE, sizeof (RunId));
  for (guint i = 0; i < runs->len; i++)
    g_array_append_val (ids, g_array_index (runs, HistoryRun, i).id);
  return ids;
}

static gboolean
put_failures (Bot *bot, json_object *view, const TestHistory *history, TestId test, GError **error)
{
  g_autoptr (GArray) runs = failed_runs (history);
  json_object *subjects = store_test_subjects (bot->store, test, runs, error);
  if (subjects == NULL)
    return FALSE;
  json_put (view, "subjects", subjects);
  JSON_FOREACH (subject, subjects)
    if (json_get_int (subject, "bug") != 0)
      put_bug_heading (bot, subject, json_get_int (subject, "bug"));

  json_object *latest = json_put_array (view, "latest_failures");
  for (guint i = 0; i < MIN (runs->len, LATEST_FAILURES); i++)
    {
      g_autoptr (Run) run = store_run_get (bot->store, g_array_index (runs, RunId, i), error);
      if (run == NULL)
        return FALSE;
      json_append (latest, run_to_json (run));
    }
  return TRUE;
}

json_object *
test_view (Bot *bot, const char *name, const TestQuery *query, GError **error)
{
  g_autoptr (GPtrArray) names = store_test_names (bot->store, error);
  if (names == NULL)
    return NULL;
  g_autofree char *typed = text_one_line (name);
  TestId test = find_test (names, typed, error);
  if (test == 0)
    return NULL;
  g_autoptr (TestHistory) history = test_history_of_one (bot, query, test, error);
  if (history == NULL)
    return NULL;
  g_autoptr (Owners) owners = owners_load (bot, error);
  if (owners == NULL)
    return NULL;
  g_autoptr (json_object) view = test_row (bot, history, test, names->pdata[test], owners, error);
  if (view == NULL)
    return NULL;

  json_put_time (view, "since", history->since);
  put_groups (view, history);
  if (!put_failures (bot, view, history, test, error) || !project_put (bot, view, error))
    return NULL;
  return g_steal_pointer (&view);
}
