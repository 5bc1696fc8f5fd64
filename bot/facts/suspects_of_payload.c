#include "bot/facts/suspect_range.h"
#include "bot/facts/suspects.h"
#include "bot/model/run_rule.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_payloads.h"
#include "bot/ports/store_runs.h"
#include "bot/suspects/new_failures.h"

#define BASELINE_PAYLOADS 10
#define MAX_RUNS_PER_JOB 40 /* in the baseline, and on the payload */
#define MAX_NEW_PER_JOB 30

/* Borrows its runs. */
typedef struct
{
  const char *name;
  GPtrArray *runs;
  GPtrArray *baseline;
  guint last_tested; /* how many payloads back its latest earlier run is; 0 for none */
  JobFailures *failures;
} PayloadJob;

static void
job_free (PayloadJob *job)
{
  g_ptr_array_unref (job->runs);
  g_ptr_array_unref (job->baseline);
  job_failures_free (job->failures);
  g_free (job);
}

static gboolean
count_run (Bot *bot, PayloadJob *job, const Run *run, const Payload *payload, GError **error)
{
  RunPlace place = ON_THE_PAYLOAD;
  if (!g_str_equal (run->payload, payload->name))
    place = run->finished > payload->created ? ON_AN_EARLIER_ONE_MEANWHILE : ON_AN_EARLIER_ONE;
  if (!run_has_failed (run))
    {
      job_failures_add_run (job->failures, place, NULL, NULL);
      return TRUE;
    }

  g_autoptr (GPtrArray) failures = store_run_failures (bot->store, run->id, error);
  if (failures == NULL)
    return FALSE;
  g_autoptr (GPtrArray) lines = store_run_unusual_lines (bot->store, run->id, error);
  if (lines == NULL)
    return FALSE;
  job_failures_add_run (job->failures, place, failures, lines);
  return TRUE;
}

static gboolean
count_job (Bot *bot, PayloadJob *job, const Payload *payload, GError **error)
{
  for (guint i = 0; i < job->runs->len; i++)
    if (!count_run (bot, job, job->runs->pdata[i], payload, error))
      return FALSE;
  for (guint i = 0; job->failures->list->len > 0 && i < job->baseline->len; i++)
    if (!count_run (bot, job, job->baseline->pdata[i], payload, error))
      return FALSE;
  return TRUE;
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
      *added = (PayloadJob){ run->job, g_ptr_array_new (), g_ptr_array_new (), 0, job_failures_new () };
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

/* Adds the job's new failures to @texts and lists its tests in @news. */
static void
add_news (const PayloadJob *job, FailureTexts *texts, json_object *news)
{
  gboolean has_news = job_failures_have_news (job->failures);
  for (guint i = 0, added = 0; i < job->failures->list->len; i++)
    {
      const JobFailure *failure = job->failures->list->pdata[i];
      if (!has_news || !job_failure_is_new (job->failures, failure))
        {
          json_put_int (news, "known_failures",
                        json_get_int (news, "known_failures") + (failure->test != NULL));
          continue;
        }

      json_object *entry = json_append_object (json_get (news, "failures"));
      json_put_string (entry, "job", job->name);
      json_put_string (entry, "test", failure->test);
      texts->on_older_code |= failure->meanwhile && failure->test != NULL;
      if (added++ < MAX_NEW_PER_JOB)
        failure_texts_add (texts, job->name, failure->test, failure->text,
                           failure->weight * failure->runs / job->runs->len);
    }
}

/* The variants in which the jobs with news agree, and some other job differs. */
static void
add_common_variants (const GPtrArray *jobs, FailureTexts *texts)
{
  g_autoptr (GPtrArray) failing = g_ptr_array_new ();
  g_autoptr (GPtrArray) others = g_ptr_array_new ();
  for (guint i = 0; i < jobs->len; i++)
    {
      const PayloadJob *job = jobs->pdata[i];
      g_ptr_array_add (job_failures_have_news (job->failures) ? failing : others, job->runs->pdata[0]);
    }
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
  if (payload == NULL)
    return NULL;
  g_autoptr (Payload) start = from != NULL ? store_payload_get (bot->store, from, bot->now, error) : NULL;
  if (from != NULL && start == NULL)
    return NULL;
  g_autoptr (GPtrArray) older = payloads_before (bot, payload, error);
  if (older == NULL)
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
      const PayloadJob *job = jobs->pdata[i];
      add_news (job, texts, news);
      if (job_failures_have_news (job->failures))
        back = MAX (back, job->last_tested);
    }
  add_common_variants (jobs, texts);

  const Payload *base = start != NULL || older->len == 0 ? start : older->pdata[older->len - back];
  json_object *answer = base != NULL
                            ? suspects_between (bot, base->name, payload->name, texts, error)
                            : suspects_none (payload->name, "nothing earlier is known to compare it with");
  if (answer != NULL)
    json_merge (answer, news);
  return answer;
}
