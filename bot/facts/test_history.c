#include "bot/facts/test_history.h"

#include "bot/model/version.h"
#include "bot/ports/store_measures.h"
#include "bot/ports/store_test_history.h"
#include "bot/ports/store_tests.h"
#include "bot/util/error.h"

typedef struct
{
  HistoryRun run;
  LedgerRun place;
} HistoryEntry;

typedef struct
{
  TestHistory *history;
  GArray *entries;
  TestLedger *ledger;
  TestId only;           /* or 0 */
  TestResults *narrowed; /* to that test */
} HistoryWalk;

void
test_history_free (TestHistory *history)
{
  history_runs_free (history->tested);
  g_clear_pointer (&history->records, g_array_unref);
  g_clear_pointer (&history->seconds, g_array_unref);
  g_clear_pointer (&history->outcomes, g_array_unref);
  g_clear_pointer (&history->failed_in, g_ptr_array_unref);
  assessor_free (history->assessor);
  json_object_put (history->regressions);
  g_free (history);
}

double
test_history_seconds (const TestHistory *history, TestId test)
{
  return test < history->seconds->len ? g_array_index (history->seconds, double, test) : DURATION_UNKNOWN;
}

static const char *
newest_tested (const HistoryRuns *tested)
{
  g_autoptr (GHashTable) releases = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < tested->runs->len; i++)
    g_hash_table_add (releases, history_job (tested, history_run (tested, i))->release);
  g_hash_table_remove (releases, "");
  g_autofree gpointer *names = g_hash_table_get_keys_as_array (releases, NULL);
  return g_intern_string (version_newest ((GStrv)names, NULL));
}

/* A release that has stopped running is known by its last days. */
static gboolean
add_previous_runs (Bot *bot, const TestQuery *query, TestHistory *history, GError **error)
{
  gint64 last = 0;
  if (!store_release_last_finish (bot->store, history->previous, bot->now, &last, error))
    return FALSE;
  RunFilter filter = { .since = query->window > 0 ? last - query->window : 0,
                       .until = query->release != NULL ? last : history->since,
                       .job = query->job,
                       .release = history->previous };
  return store_history_runs (bot->store, &filter, history->tested, error);
}

/* The runs that are only compared come last, from @out_first_compared on. */
static gboolean
load_runs (Bot *bot, const TestQuery *query, TestHistory *history, guint *out_first_compared, GError **error)
{
  g_auto (GStrv) releases = store_tallied_releases (bot->store, error);
  if (releases == NULL)
    return FALSE;
  if (query->release != NULL && !g_strv_contains ((const char *const *)releases, query->release))
    return fail_with (error, ERROR_NOT_FOUND, "no runs of release \"%s\" are stored", query->release);

  RunFilter filter = {
    .since = history->since, .until = bot->now, .job = query->job, .release = query->release
  };
  if (!store_history_runs (bot->store, &filter, history->tested, error))
    return FALSE;
  *out_first_compared = history->tested->runs->len;
  history->release = query->release ? g_intern_string (query->release) : newest_tested (history->tested);
  if (history->release != NULL)
    history->previous = g_intern_string (version_newest (releases, history->release));
  return history->previous == NULL || add_previous_runs (bot, query, history, error);
}

/* @strata gives a number to each set of variants. Their keys are stored in order. */
static guint
stratum_of (const HistoryJob *job, GHashTable *strata)
{
  g_autoptr (json_object) variants = json_object_new_object ();
  json_merge (variants, job->variants);
  json_object_object_del (variants, VARIANT_RELEASE);
  json_object_object_del (variants, VARIANT_FROM_RELEASE);
  const char *key = json_format (variants);
  if (!g_hash_table_contains (strata, key))
    g_hash_table_insert (strata, g_strdup (key), GUINT_TO_POINTER (g_hash_table_size (strata)));
  return GPOINTER_TO_UINT (g_hash_table_lookup (strata, key));
}

static ReleaseSide
side_of (const TestHistory *history, const HistoryJob *job)
{
  if (g_strcmp0 (job->release, history->release) == 0)
    return SIDE_CURRENT;
  return g_strcmp0 (job->release, history->previous) == 0 ? SIDE_PREVIOUS : SIDE_NEITHER;
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const HistoryEntry *first = a, *second = b;
  if (first->place.stratum != second->place.stratum)
    return first->place.stratum < second->place.stratum ? -1 : 1;
  if (first->place.series != second->place.series)
    return first->place.series < second->place.series ? -1 : 1;
  if (first->run.finished != second->run.finished)
    return first->run.finished < second->run.finished ? -1 : 1;
  return first->run.id < second->run.id ? -1 : 1;
}

/* An array of Entry, in the ledger's order. */
static GArray *
arrange (const TestHistory *history, guint first_compared)
{
  const HistoryRuns *tested = history->tested;
  g_autoptr (GHashTable) strata = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree LedgerRun *places = g_new (LedgerRun, tested->jobs->len + 1);
  for (guint i = 0; i < tested->jobs->len; i++)
    places[i] = (LedgerRun){ i, stratum_of (tested->jobs->pdata[i], strata),
                             side_of (history, tested->jobs->pdata[i]) };

  GArray *entries = g_array_sized_new (FALSE, FALSE, sizeof (HistoryEntry), tested->runs->len);
  for (guint i = 0; i < tested->runs->len; i++)
    {
      HistoryEntry entry = { *history_run (tested, i), places[history_run (tested, i)->job] };
      entry.place.only_compared = i >= first_compared;
      entry.place.finished = entry.run.finished;
      g_array_append_val (entries, entry);
    }
  g_array_sort (entries, compare_entries);
  return entries;
}

static void
runs_free (gpointer runs)
{
  if (runs != NULL)
    g_array_unref (runs);
}

static void
add_results (HistoryWalk *walk, const HistoryEntry *entry, const TestResults *results)
{
  test_ledger_add (walk->ledger, &entry->place, results);
  if (entry->place.only_compared)
    return;
  GPtrArray *failed_in = walk->history->failed_in;
  const TestStretch *stretches = (const TestStretch *)results->stretches->data;
  for (guint i = 0, count = results->stretches->len; i < count; i++)
    {
      TestStretch stretch = stretches[i];
      if (stretch.outcome != TEST_FAILED)
        continue;
      for (TestId test = stretch.first; test < MIN (stretch.first + stretch.count, failed_in->len); test++)
        {
          if (failed_in->pdata[test] == NULL)
            failed_in->pdata[test] = g_array_new (FALSE, FALSE, sizeof (RunId));
          g_array_append_val (failed_in->pdata[test], entry->run.id);
        }
    }
}

static void
add_run (guint index, const TestResults *results, gpointer data)
{
  HistoryWalk *walk = data;
  const HistoryEntry *entry = &g_array_index (walk->entries, HistoryEntry, index);
  if (walk->only == 0)
    {
      add_results (walk, entry, results);
      return;
    }

  TestOutcome outcome = test_results_get (results, walk->only);
  g_array_set_size (walk->narrowed->stretches, 0);
  if (outcome >= TEST_SKIPPED)
    test_results_append (walk->narrowed, walk->only, outcome);
  add_results (walk, entry, walk->narrowed);
  if (!entry->place.only_compared)
    g_array_append_val (walk->history->outcomes, outcome);
}

/* @judged keeps the answers, by subject_key (). */
static gboolean
is_regression (Assessor *assessor, json_object *judged, Subject subject, gboolean *out_is, GError **error)
{
  g_autofree char *key = subject_key (subject);
  if (json_get (judged, key) == NULL)
    {
      g_autoptr (GError) problem = NULL;
      g_autoptr (Assessment) assessment = assessor_assess (assessor, subject, NULL, &problem);
      if (assessment == NULL && !error_is (problem, ERROR_NOT_FOUND))
        return fail (error, "%s", problem->message);
      json_put_bool (judged, key,
                     assessment != NULL && assessment->measurements.comparison.regression == REGRESSION_YES);
    }
  *out_is = json_get_bool (judged, key);
  return TRUE;
}

gboolean
test_history_settle_flips (Bot *bot, TestHistory *history, TestId test, GError **error)
{
  TestRecord *record = &g_array_index (history->records, TestRecord, test);
  g_autoptr (GArray) failed_in = g_steal_pointer (&history->failed_in->pdata[test]);
  if (record->flips == 0 || failed_in == NULL)
    return TRUE;
  g_autoptr (json_object) subjects = store_test_subjects (bot->store, test, failed_in, error);
  if (subjects == NULL)
    return FALSE;

  gint64 explained = 0;
  JSON_FOREACH (row, subjects)
    {
      Subject subject = { json_get_int (row, "bug"), json_get_string (row, "cluster") };
      gboolean counts = FALSE;
      if (!is_regression (history->assessor, history->regressions, subject, &counts, error))
        return FALSE;
      explained += counts ? json_get_int (row, "runs") : 0;
    }
  if (2 * explained > record->failed)
    record->flips = 0;
  return TRUE;
}

static TestHistory *
load (Bot *bot, const TestQuery *query, TestId end, TestId only, GError **error)
{
  g_autoptr (TestHistory) history = g_new0 (TestHistory, 1);
  history->since = query->window > 0 ? MAX (bot->now - query->window, 0) : 0;
  history->tested = history_runs_new ();
  history->outcomes = g_array_new (FALSE, FALSE, sizeof (TestOutcome));
  history->assessor = assessor_new (bot);
  history->regressions = json_object_new_object ();
  guint first_compared = 0;
  if (!load_runs (bot, query, history, &first_compared, error))
    return NULL;

  g_autoptr (GArray) entries = arrange (history, first_compared);
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (RunId));
  g_autoptr (GArray) selected = g_array_new (FALSE, FALSE, sizeof (RunId));
  g_array_set_size (history->tested->runs, 0);
  for (guint i = 0; i < entries->len; i++)
    {
      const HistoryEntry *entry = &g_array_index (entries, HistoryEntry, i);
      g_array_append_val (all, entry->run.id);
      if (entry->place.only_compared)
        continue;
      g_array_append_val (selected, entry->run.id);
      g_array_append_val (history->tested->runs, entry->run);
    }

  g_autoptr (TestLedger) ledger = test_ledger_new (end);
  g_autoptr (TestResults) narrowed = test_results_new ();
  history->failed_in = g_ptr_array_new_with_free_func (runs_free);
  g_ptr_array_set_size (history->failed_in, (int)end);
  if (!store_results_walk (bot->store, all, add_run,
                           &(HistoryWalk){ history, entries, ledger, only, narrowed }, error))
    return NULL;
  history->records = test_ledger_finish (ledger);
  history->seconds = store_test_usual_seconds (bot->store, selected, only, error);
  return history->seconds != NULL ? g_steal_pointer (&history) : NULL;
}

TestHistory *
test_history_of_all (Bot *bot, const TestQuery *query, TestId end, GError **error)
{
  return load (bot, query, end, 0, error);
}

TestHistory *
test_history_of_one (Bot *bot, const TestQuery *query, TestId test, GError **error)
{
  return load (bot, query, test + 1, test, error);
}
