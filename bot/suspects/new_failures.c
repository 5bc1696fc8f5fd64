#include "bot/suspects/new_failures.h"

#include "bot/model/failure.h"
#include "bot/text/same.h"

#define RISE_CHANCE 0.01

/* Each one's say within its job. */
#define TEST_WEIGHT 1.0
#define WRAPPER_WEIGHT 0.5
#define INFORMING_WEIGHT 0.2
#define LOG_WEIGHT 1.0

static void
job_failure_free (gpointer data)
{
  JobFailure *failure = data;
  g_free (failure->test);
  g_free (failure->text);
  fault_free (failure->read);
  g_free (failure);
}

JobFailures *
job_failures_new (void)
{
  JobFailures *job = g_new0 (JobFailures, 1);
  job->list = g_ptr_array_new_with_free_func (job_failure_free);
  return job;
}

void
job_failures_free (JobFailures *job)
{
  g_ptr_array_unref (job->list);
  g_free (job);
}

/* Only a run on the payload itself adds a new way to fail. */
static void
count_failure (JobFailures *job, RunPlace place, const char *test, const char *text, double weight)
{
  g_autoptr (Fault) read = NULL;
  for (guint i = 0; i < job->list->len; i++)
    {
      JobFailure *known = job->list->pdata[i];
      if (g_strcmp0 (known->test, test) != 0)
        continue;
      if (read == NULL)
        read = fault_read (test, text);
      if (faults_compare (known->read, read, TIE_UNKNOWN).sameness == SAME_NOT)
        continue;

      known->runs += place == ON_THE_PAYLOAD;
      known->earlier_runs += place != ON_THE_PAYLOAD;
      known->meanwhile |= place == ON_AN_EARLIER_ONE_MEANWHILE;
      return;
    }
  if (place != ON_THE_PAYLOAD)
    return;

  JobFailure *added = g_new (JobFailure, 1);
  *added =
      (JobFailure){ g_strdup (test), g_strdup (text),
                    read != NULL ? g_steal_pointer (&read) : fault_read (test, text), weight, .runs = 1 };
  g_ptr_array_add (job->list, added);
}

static double
weight_of (const Failure *failure)
{
  if (failure->informing)
    return INFORMING_WEIGHT;
  return failure->wrapper ? WRAPPER_WEIGHT : TEST_WEIGHT;
}

void
job_failures_add_run (JobFailures *job, RunPlace place, const GPtrArray *failures, const GPtrArray *lines)
{
  job->runs += place == ON_THE_PAYLOAD;
  job->earlier_runs += place != ON_THE_PAYLOAD;
  for (int console = FALSE; lines != NULL && console <= TRUE; console++)
    {
      g_autofree char *text = unusual_lines_join (lines, console);
      if (*text != '\0')
        count_failure (job, place, NULL, text, LOG_WEIGHT);
    }
  for (guint i = 0; failures != NULL && i < failures->len; i++)
    {
      const Failure *failure = failures->pdata[i];
      if (!failure->flake)
        count_failure (job, place, failure->test, failure->text, weight_of (failure));
    }
}

/* The chance is an upper bound on Fisher's exact test: the ways to choose so many of the payload's runs,
 * times the chance that all of those fail. It holds where a run has a failure twice, too. */
gboolean
job_failure_is_new (const JobFailures *job, const JobFailure *failure)
{
  int all_runs = job->runs + job->earlier_runs, all_failures = failure->runs + failure->earlier_runs;
  double chance = 1;
  for (int i = 0; i < failure->runs; i++)
    {
      chance *= (double)MAX (1, job->runs - i) / (failure->runs - i);
      chance *= (double)(all_failures - i) / MAX (1, all_runs - i);
    }
  return failure->earlier_runs == 0 || chance < RISE_CHANCE;
}

gboolean
job_failures_have_news (const JobFailures *job)
{
  gboolean any_test = FALSE, new_test = FALSE, new_log = FALSE;
  for (guint i = 0; i < job->list->len; i++)
    {
      const JobFailure *failure = job->list->pdata[i];
      gboolean is_new = job_failure_is_new (job, failure);
      any_test |= failure->test != NULL;
      new_test |= is_new && failure->test != NULL;
      new_log |= is_new && failure->test == NULL;
    }
  return any_test ? new_test : new_log;
}
