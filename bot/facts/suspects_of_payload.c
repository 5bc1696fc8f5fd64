#include "bot/facts/suspect_range.h"
#include "bot/facts/suspects.h"
#include "bot/model/run_rule.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_payloads.h"
#include "bot/ports/store_runs.h"
#include "bot/text/same.h"

#define BASELINE_PAYLOADS 10
#define MAX_RUNS_PER_JOB 40 /* in the baseline, and on the payload */
#define MAX_NEW_PER_JOB 30
#define RISE_CHANCE 0.01

/* Each one's say within its job. */
#define TEST_WEIGHT 1.0
#define WRAPPER_WEIGHT 0.5
#define INFORMING_WEIGHT 0.2
#define LOG_WEIGHT 1.0

/* One way in which a job fails: a test with one text, or with no test the unusual lines of its logs. */
typedef struct
{
  char *test;
  char *text;
  Fault *read;
  double weight;
  int runs;           /* on the payload */
  int earlier_runs;   /* in the baseline */
  gboolean meanwhile; /* one of those finished after the payload was built */
} JobFault;

/* Borrows its runs. */
typedef struct
{
  const char *name;
  GPtrArray *runs;
  GPtrArray *baseline;
  guint last_tested; /* how many payloads back its latest earlier run is; 0 for none */
  GPtrArray *faults;
} PayloadJob;

static void
job_failure_free (JobFault *fault)
{
  g_free (fault->test);
  g_free (fault->text);
  fault_free (fault->read);
  g_free (fault);
}

static void
job_free (PayloadJob *job)
{
  g_ptr_array_unref (job->runs);
  g_ptr_array_unref (job->baseline);
  g_ptr_array_unref (job->faults);
  g_free (job);
}

static void
add_fault (GPtrArray *faults, const char *test, const char *text, double weight)
{
  JobFault *fault = g_new (JobFault, 1);
  *fault = (JobFault){ g_strdup (test), g_strdup (text), fault_read (test, text), weight, .runs = 1 };
  g_ptr_array_add (faults, fault);
}

static gboolean
job_failure_is_like (gconstpointer a, gconstpointer b)
{
  const JobFault *left = a, *right = b;
  return g_strcmp0 (left->test, right->test) == 0
         && faults_compare (left->read, right->read, TIE_UNKNOWN).sameness != SAME_NOT;
}

static GPtrArray *
faults_of_run (Bot *bot, const Run *run, GError **error)
{
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func ((GDestroyNotify)job_failure_free);
  if (run->result == RUN_SUCCESS)
    return g_steal_pointer (&faults);

  g_autoptr (GPtrArray) failures = store_run_failures (bot->store, run->id, error);
  g_autoptr (GPtrArray) lines =
      failures != NULL ? store_run_unusual_lines (bot->store, run->id, error) : NULL;
  if (lines == NULL)
    return NULL;

  for (int console = FALSE; console <= TRUE; console++)
    {
      g_autofree char *text = unusual_lines_join (lines, console);
      if (*text != '\0')
        add_fault (faults, NULL, text, LOG_WEIGHT);
    }
  for (guint i = 0; i < failures->len; i++)
    {
      const Failure *failure = failures->pdata[i];
      if (!failure->flake)
        add_fault (faults, failure->test, failure->text,
                   failure->informing ? INFORMING_WEIGHT
                   : failure->wrapper ? WRAPPER_WEIGHT
                                      : TEST_WEIGHT);
    }
  return g_steal_pointer (&faults);
}

/* Counts @run toward the job's faults. Only a run on the payload itself adds new ones. */
static gboolean
count_run (Bot *bot, PayloadJob *job, const Run *run, const Payload *payload, GError **error)
{
  g_autoptr (GPtrArray) faults = faults_of_run (bot, run, error);
  gboolean on_payload = g_str_equal (run->payload, payload->name);
  while (faults != NULL && faults->len > 0)
    {
      guint index;
      gboolean known =
          g_ptr_array_find_with_equal_func (job->faults, faults->pdata[0], job_failure_is_like, &index);
      if (known)
        {
          JobFault *fault = job->faults->pdata[index];
          fault->runs += on_payload;
          fault->earlier_runs += !on_payload;
          fault->meanwhile |= !on_payload && run->finished > payload->created;
        }
      if (!known && on_payload)
        g_ptr_array_add (job->faults, g_ptr_array_steal_index (faults, 0));
      else
        g_ptr_array_remove_index (faults, 0);
    }
  return faults != NULL;
}

static gboolean
count_job (Bot *bot, PayloadJob *job, const Payload *payload, GError **error)
{
  for (guint i = 0; i < job->runs->len; i++)
    if (!count_run (bot, job, job->runs->pdata[i], payload, error))
      return FALSE;
  for (guint i = 0; job->faults->len > 0 && i < job->baseline->len; i++)
    if (!count_run (bot, job, job->baseline->pdata[i], payload, error))
      return FALSE;
  return TRUE;
}

/* Never seen in the baseline, or now too frequent for that. The chance is an upper bound on Fisher's exact
 * test. */
static gboolean
job_failure_is_new (const PayloadJob *job, const JobFault *fault)
{
  double chance = 1;
  for (int i = 0; i < fault->runs; i++)
    chance *= (double)(fault->runs + fault->earlier_runs - i)
              / MAX (1, (int)(job->runs->len + job->baseline->len) - i) * MAX (1, (int)job->runs->len - i)
              / (fault->runs - i);
  return fault->earlier_runs == 0 || chance < RISE_CHANCE;
}

/* Logs differ a little from run to run, so they count only beside a new failed test, or where no test failed.
 */
static gboolean
job_has_news (const PayloadJob *job)
{
  gboolean any_test = FALSE, new_test = FALSE, new_log = FALSE;
  for (guint i = 0; i < job->faults->len; i++)
    {
      const JobFault *fault = job->faults->pdata[i];
      any_test |= fault->test != NULL;
      *(fault->test != NULL ? &new_test : &new_log) |= job_failure_is_new (job, fault);
    }
  return any_test ? new_test : new_log;
}

static gboolean
job_is_named (gconstpointer job, gconstpointer name)
{
  return g_str_equal (((const PayloadJob *)job)->name, name);
}

static void
place_run (GPtrArray *jobs, Run *run, guint payloads_back)
{
  guint index = jobs->len;
  if (run->kind == RUN_PRESUBMIT || run_result_count (run->result).runs == 0
      || (!g_ptr_array_find_with_equal_func (jobs, run->job, job_is_named, &index) && payloads_back > 0))
    return;
  if (index == jobs->len)
    {
      PayloadJob *added = g_new (PayloadJob, 1);
      *added = (PayloadJob){ run->job, g_ptr_array_new (), g_ptr_array_new (), 0,
                             g_ptr_array_new_with_free_func ((GDestroyNotify)job_failure_free) };
      g_ptr_array_add (jobs, added);
    }

  PayloadJob *job = jobs->pdata[index];
  GPtrArray *side = payloads_back == 0 ? job->runs : job->baseline;
  job->last_tested = job->last_tested != 0 ? job->last_tested : payloads_back;
  if (side->len < MAX_RUNS_PER_JOB)
    g_ptr_array_add (side, run);
}

/* The jobs (PayloadJob) that ran on @payload. @runs keeps the runs that they borrow. */
static GPtrArray *
jobs_load (Bot *bot, const Payload *payload, const GPtrArray *older, GPtrArray *runs, GError **error)
{
  g_autoptr (GPtrArray) jobs = g_ptr_array_new_with_free_func ((GDestroyNotify)job_free);
  for (guint back = 0; back <= MIN (older->len, BASELINE_PAYLOADS); back++)
    {
      const Payload *tested = back == 0 ? payload : older->pdata[older->len - back];
      GPtrArray *found =
          store_runs_list (bot->store, &(RunFilter){ .payload = tested->name, .until = bot->now }, error);
      if (found == NULL)
        return NULL;
      for (guint i = 0; i < found->len; i++)
        place_run (jobs, found->pdata[i], back);
      g_ptr_array_extend_and_steal (runs, found);
    }
  for (guint i = 0; i < jobs->len; i++)
    if (!count_job (bot, jobs->pdata[i], payload, error))
      return NULL;
  return g_steal_pointer (&jobs);
}

/* Adds the job's new faults to @texts and lists its tests in @news. */
static void
add_news (const PayloadJob *job, FailureTexts *texts, json_object *news)
{
  gboolean has_news = job_has_news (job);
  for (guint i = 0, added = 0; i < job->faults->len; i++)
    {
      const JobFault *fault = job->faults->pdata[i];
      if (!has_news || !job_failure_is_new (job, fault))
        {
          json_put_int (news, "known_failures",
                        json_get_int (news, "known_failures") + (fault->test != NULL));
          continue;
        }

      json_object *entry = json_append_object (json_get (news, "failures"));
      json_put_string (entry, "job", job->name);
      json_put_string (entry, "test", fault->test);
      texts->on_older_code |= fault->meanwhile && fault->test != NULL;
      if (added++ < MAX_NEW_PER_JOB)
        failure_texts_add (texts, job->name, fault->test, fault->text,
                           fault->weight * fault->runs / job->runs->len);
    }
}

/* The variants in which the jobs with news agree, and some other job differs. */
static void
add_common_variants (const GPtrArray *jobs, FailureTexts *texts)
{
  g_autoptr (GPtrArray) failing = g_ptr_array_new ();
  g_autoptr (GPtrArray) others = g_ptr_array_new ();
  for (guint i = 0; i < jobs->len; i++)
    g_ptr_array_add (job_has_news (jobs->pdata[i]) ? failing : others,
                     ((PayloadJob *)jobs->pdata[i])->runs->pdata[0]);
  if (failing->len == 0)
    return;

  g_auto (Scope) scope = { 0 };
  json_object_object_foreach (((Run *)failing->pdata[0])->variants, key, value)
    {
      gboolean agree = TRUE, differs = FALSE;
      for (guint i = 0; i < failing->len; i++)
        agree &= g_strcmp0 (run_variant (failing->pdata[i], key), json_object_get_string (value)) == 0;
      for (guint i = 0; i < others->len; i++)
        differs |= g_strcmp0 (run_variant (others->pdata[i], key), json_object_get_string (value)) != 0;
      if (agree && differs)
        scope_set_one (&scope, key, json_object_get_string (value));
    }
  failure_texts_add_scope (texts, &scope, others);
}

json_object *
suspects_of_payload (Bot *bot, const char *name, const char *from, GError **error)
{
  g_autoptr (Payload) payload = store_payload_get (bot->store, name, bot->now, error);
  g_autoptr (GPtrArray) older = payload != NULL ? payloads_before (bot, payload, error) : NULL;
  g_autoptr (Payload) start =
      older != NULL && from != NULL ? store_payload_get (bot->store, from, bot->now, error) : NULL;
  if (older == NULL || (from != NULL && start == NULL))
    return NULL;
  /* New means since the start of the range. */
  while (start != NULL && older->len > 0 && payload_compare (older->pdata[older->len - 1], start) > 0)
    g_ptr_array_remove_index (older, older->len - 1);

  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify)run_free);
  g_autoptr (GPtrArray) jobs = jobs_load (bot, payload, older, runs, error);
  if (jobs == NULL)
    return NULL;

  g_autoptr (FailureTexts) texts = failure_texts_new (&bot->config->suspects);
  g_autoptr (json_object) news = json_object_new_object ();
  json_put_array (news, "failures");
  json_put_int (news, "known_failures", 0);
  guint back = 1;
  for (guint i = 0; i < jobs->len; i++)
    {
      add_news (jobs->pdata[i], texts, news);
      back = job_has_news (jobs->pdata[i]) ? MAX (back, ((PayloadJob *)jobs->pdata[i])->last_tested) : back;
    }
  add_common_variants (jobs, texts);

  const Payload *base = start != NULL || older->len == 0 ? start : older->pdata[older->len - back];
  json_object *answer = base != NULL
                            ? suspects_between (bot, base->name, payload->name, texts, error)
                            : suspects_none (payload->name, "no earlier payload of its stream is known");
  if (answer != NULL)
    json_merge (answer, news);
  return answer;
}
