#include "bot/match/check/trials.h"

#include "bot/match/state.h"
#include "bot/model/run_rule.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/ports/store_tests.h"
#include "bot/text/same.h"
#include "bot/text/test_name.h"

#define MAX_COMPARED_RUNS 60
#define MAX_CACHED_FAILURES 20000

struct TrialFinder
{
  Triage *triage;
  GPtrArray *runs;
  GPtrArray *results;   /* TestResults, for each run */
  GHashTable *failures; /* from a Run to its Failures, with those that only its logs show */
  guint n_cached;
};

static void
keep_results (G_GNUC_UNUSED guint index, const TestResults *results, gpointer all)
{
  TestResults *copy = test_results_new ();
  g_array_append_vals (copy->stretches, results->stretches->data, results->stretches->len);
  copy->others = results->others;
  g_ptr_array_add (all, copy);
}

TrialFinder *
trial_finder_new (Triage *triage, GPtrArray *runs, GError **error)
{
  g_autoptr (TrialFinder) finder = g_new (TrialFinder, 1);
  *finder = (TrialFinder){ triage, runs, g_ptr_array_new_with_free_func ((GDestroyNotify)test_results_free),
                           g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref) };
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (RunId));
  for (guint i = 0; i < runs->len; i++)
    g_array_append_val (ids, ((Run *)runs->pdata[i])->id);
  if (!store_results_walk (triage->bot->store, ids, keep_results, finder->results, error))
    return NULL;
  return g_steal_pointer (&finder);
}

void
trial_finder_free (TrialFinder *finder)
{
  g_ptr_array_unref (finder->results);
  g_hash_table_unref (finder->failures);
  g_free (finder);
}

static GPtrArray *
load_failures (Store *store, const Run *run, GError **error)
{
  g_autoptr (GPtrArray) failures = store_run_failures (store, run->id, error);
  if (failures == NULL)
    return NULL;
  g_autoptr (GPtrArray) read = store_occurrences_list (store, run->id, OCCURRENCES_FAILURES, error);
  if (read == NULL)
    return NULL;

  for (guint i = 0; i < read->len; i++)
    {
      const Occurrence *occurrence = read->pdata[i];
      if (occurrence->failure != 0 || occurrence->text == NULL)
        continue;
      Failure logged = { .test = g_strdup (occurrence->symptom.test ? occurrence->symptom.test : ""),
                         .text = g_strdup (occurrence->text) };
      g_ptr_array_add (failures, g_memdup2 (&logged, sizeof logged));
    }
  return g_steal_pointer (&failures);
}

/* Borrowed until the next call. */
static GPtrArray *
failures_of (TrialFinder *finder, const Run *run, GError **error)
{
  GPtrArray *failures = g_hash_table_lookup (finder->failures, run);
  if (failures != NULL)
    return failures;
  if (finder->n_cached > MAX_CACHED_FAILURES)
    {
      g_hash_table_remove_all (finder->failures);
      finder->n_cached = 0;
    }
  if ((failures = load_failures (finder->triage->bot->store, run, error)) == NULL)
    return NULL;
  finder->n_cached += failures->len;
  g_hash_table_insert (finder->failures, (gpointer)run, failures);
  return failures;
}

/* "It failed" twice is no sign of one failure. */
static gboolean
says_enough (const Fault *fault)
{
  if (fault->n_frames > 0)
    return TRUE;
  return fault_cause (fault) != NULL
         && (!fault_is_generic (fault) || (fault->test != NULL && !fault->gave_up));
}

static gboolean
is_alike (Triage *triage, const Fault *fault, gboolean is_reported, const Failure *failure)
{
  const char *test = *failure->test != '\0' ? failure->test : NULL;
  gboolean is_same_test = is_reported || test == NULL || fault->test == NULL
                              ? g_strcmp0 (test, fault->test) == 0
                              : test_names_equal (test, fault->test);
  if (!is_same_test)
    return FALSE;
  g_autoptr (Fault) theirs = triage_read_fault (triage, test, failure->text);
  return faults_same (fault, theirs);
}

/* Leaves @trial as it is if its run has no failure like @fault. */
static gboolean
compare (TrialFinder *finder, const Fault *fault, gboolean is_reported, Trial *trial, GError **error)
{
  if (!says_enough (fault))
    return TRUE;
  GPtrArray *failures = failures_of (finder, trial->run, error);
  for (guint i = 0; failures != NULL && i < failures->len; i++)
    {
      const Failure *failure = failures->pdata[i];
      if (trial->outcome != TRIAL_FAILED_ALIKE && is_alike (finder->triage, fault, is_reported, failure))
        trial->outcome = failure->flake ? TRIAL_FLAKED_ALIKE : TRIAL_FAILED_ALIKE;
    }
  return failures != NULL;
}

GArray *
trials_find (TrialFinder *finder, const Fault *fault, gboolean is_reported, GError **error)
{
  TestId test = 0;
  if (is_reported && !store_test_id (finder->triage->bot->store, fault->test, &test, error))
    return NULL;

  g_autoptr (GArray) trials = g_array_new (FALSE, FALSE, sizeof (Trial));
  for (guint i = 0, compared = 0; i < finder->runs->len && compared < MAX_COMPARED_RUNS; i++)
    {
      const Run *run = finder->runs->pdata[i];
      TestOutcome of_run = run_has_failed (run) ? TEST_FAILED : TEST_PASSED;
      TestOutcome outcome = is_reported ? test_results_get (finder->results->pdata[i], test) : of_run;
      /* Whatever else is unknown of a run that passed, the test was not failing in it. */
      if (!test_outcome_ran (outcome) && !(outcome == TEST_UNKNOWN && of_run == TEST_PASSED && test != 0))
        continue;

      Trial trial = { run, outcome == TEST_FAILED ? TRIAL_FAILED_OTHERWISE : TRIAL_PASSED };
      if (outcome >= TEST_FLAKED && !compare (finder, fault, is_reported, &trial, error))
        return NULL;
      compared += outcome >= TEST_FLAKED;
      g_array_append_val (trials, trial);
    }
  return g_steal_pointer (&trials);
}
