#include "bot/match/check/check.h"

#include "bot/match/check/base_runs.h"
#include "bot/match/check/trials.h"
#include "bot/match/runs/run_reading.h"
#include "bot/match/state.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_tests.h"
#include "bot/util/text.h"

#define MAX_CAUSE 400 /* characters */

static const char *const verdict_names[N_VERDICTS] = { "new", "known", "already-failing", "flaky" };

typedef struct
{
  Triage *triage;
  Store *store; /* that holds the run */
  const Run *run;
  GPtrArray *reported; /* Failure */
  GPtrArray *rule_links;
  TrialFinder *finder;
  GArray *checked;
} Checking;

const char *
verdict_name (Verdict verdict)
{
  return verdict_names[verdict];
}

static void
checked_failure_clear (gpointer data)
{
  CheckedFailure *failure = data;
  g_free (failure->test);
  g_free (failure->file);
  g_free (failure->cause);
  g_clear_pointer (&failure->known.link, link_free);
}

void
run_check_free (RunCheck *check)
{
  g_array_unref (check->failures);
  g_ptr_array_unref (check->base);
  g_free (check);
}

static Verdict
verdict_of (const CheckedFailure *failure)
{
  if (failure->known.is_sure && failure->known.is_open)
    return VERDICT_KNOWN;
  if (failure->precedent.kind == PRECEDENT_FAILING)
    return VERDICT_ALREADY_FAILING;
  return failure->precedent.kind == PRECEDENT_FLAKY ? VERDICT_FLAKY : VERDICT_NEW;
}

/* Lends the new element. */
static CheckedFailure *
add_failure (Checking *checking, const Fault *fault, const char *file)
{
  const Line *main = fault_main_line (fault);
  g_autofree char *line = main != NULL ? text_one_line (main->printed) : NULL;
  CheckedFailure failure = { .test = g_strdup (fault->test),
                             .file = g_strdup (file),
                             .cause = line != NULL ? text_shorten (line, MAX_CAUSE) : NULL };
  g_array_append_val (checking->checked, failure);
  return &g_array_index (checking->checked, CheckedFailure, checking->checked->len - 1);
}

static gboolean
check_occurrence (Checking *checking, const Occurrence *occurrence, GError **error)
{
  g_autoptr (Failure) reported = NULL;
  if (occurrence->failure != 0
      && (reported = store_failure_get (checking->store, occurrence->failure, error)) == NULL)
    return FALSE;
  const char *text = reported != NULL ? reported->text : occurrence->text;
  g_autoptr (Fault) fault = triage_read_fault (checking->triage, occurrence->symptom.test, text);
  g_autoptr (GArray) trials = trials_find (checking->finder, fault, reported != NULL, error);
  if (trials == NULL)
    return FALSE;

  CheckedFailure *failure = add_failure (checking, fault, occurrence->file);
  if (!known_bug_find (checking->triage, checking->run, checking->rule_links, occurrence, text,
                       &failure->known, error))
    return FALSE;
  failure->precedent = precedent_find (trials, checking->run->job, reported != NULL);
  failure->verdict = verdict_of (failure);
  return TRUE;
}

/* The tests that fail in @baseline's passing runs too, by the ids that they have beside the run. */
static GArray *
tolerated_tests (Checking *checking, const JobBaseline *baseline, GError **error)
{
  g_autoptr (GArray) tests = g_array_new (FALSE, FALSE, sizeof (TestId));
  for (guint i = 0; i < checking->reported->len; i++)
    {
      const Failure *failure = checking->reported->pdata[i];
      TestId known_as = 0;
      if (!store_test_id (checking->triage->bot->store, failure->test, &known_as, error))
        return NULL;
      if (baseline_has_failing_test (baseline, known_as))
        g_array_append_val (tests, failure->test_id);
    }
  return g_steal_pointer (&tests);
}

static RunOccurrences *
read_run (Checking *checking, GError **error)
{
  const JobBaseline *stored = baselines_get (checking->triage->baselines, checking->run->job, error);
  g_autoptr (GArray) tolerated = stored != NULL ? tolerated_tests (checking, stored, error) : NULL;
  if (tolerated == NULL)
    return NULL;
  JobBaseline baseline = *stored;
  baseline.failing_tests = tolerated;
  return run_read_against (checking->store, &baseline, &checking->triage->bot->config->logs, checking->run,
                           error);
}

static gboolean
check_failures (Checking *checking, GError **error)
{
  const Run *run = checking->run;
  if (run->result == RUN_SUCCESS && checking->reported->len == 0)
    return TRUE;
  g_autoptr (RunOccurrences) reading = read_run (checking, error);
  if (reading == NULL)
    return FALSE;
  for (guint i = 0; i < reading->occurrences->len; i++)
    {
      const Occurrence *occurrence = reading->occurrences->pdata[i];
      /* The errors in a log are failures only where the run did not pass. */
      gboolean counts = occurrence->symptom.is_failure && (occurrence->failure != 0 || run_is_matched (run));
      if (counts && !check_occurrence (checking, occurrence, error))
        return FALSE;
    }

  if (run->result != RUN_SUCCESS
      && (checking->checked->len == 0 || run->partial || run->result == RUN_ABORTED))
    g_array_append_vals (checking->checked, &(CheckedFailure){ VERDICT_NEW, .is_gap = TRUE }, 1);
  return TRUE;
}

static void
add_flakes (Checking *checking)
{
  for (guint i = 0; i < checking->reported->len; i++)
    {
      const Failure *flake = checking->reported->pdata[i];
      if (!flake->flake || flake->wrapper)
        continue;
      g_autoptr (Fault) fault = triage_read_fault (checking->triage, flake->test, flake->text);
      CheckedFailure *failure = add_failure (checking, fault, flake->file);
      failure->verdict = VERDICT_FLAKY;
      failure->retried = TRUE;
    }
}

RunCheck *
run_check (Bot *bot, Store *store, const Run *run, GError **error)
{
  Run in_site = *run;
  in_site.id = store == bot->store ? run->id : 0;
  GPtrArray *base = base_runs_list (bot->store, &in_site, error);
  if (base == NULL)
    return NULL;
  g_autoptr (RunCheck) check = g_new (RunCheck, 1);
  *check = (RunCheck){ g_array_new (FALSE, FALSE, sizeof (CheckedFailure)), base };
  g_array_set_clear_func (check->failures, checked_failure_clear);

  g_autoptr (Triage) triage = triage_open (bot, error);
  if (triage == NULL)
    return NULL;
  g_autoptr (GPtrArray) reported = store_run_failures (store, run->id, error);
  if (reported == NULL)
    return NULL;
  g_autoptr (GPtrArray) rule_links = known_rule_links (triage, store, run, error);
  if (rule_links == NULL)
    return NULL;
  g_autoptr (TrialFinder) finder = trial_finder_new (triage, base, error);
  if (finder == NULL)
    return NULL;

  Checking checking = { triage, store, run, reported, rule_links, finder, check->failures };
  if (!check_failures (&checking, error))
    return NULL;
  add_flakes (&checking);
  return g_steal_pointer (&check);
}
