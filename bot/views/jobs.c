#include "bot/views/jobs.h"

#include "bot/model/run_rule.h"

static void
describe (const JobTally *tally, json_object *job)
{
  int runs = 0;
  Count failures = { 0 };
  for (RunResult result = 0; result < G_N_ELEMENTS (tally->runs); result++)
    {
      Count each = run_result_count (result);
      failures = count_plus (failures,
                             (Count){ each.runs * tally->runs[result], each.matched * tally->runs[result] });
      runs += tally->runs[result];
    }

  json_put_string (job, "job", tally->job);
  json_put_string (job, "source", tally->source);
  json_put_int (job, "runs", runs);
  json_put_int (job, "failed", failures.matched);
  json_put_int (job, "aborted", tally->runs[RUN_ABORTED]);
  json_put_int (job, "errors", tally->runs[RUN_ERROR]);
  json_put_int (job, "partial", tally->partial);
  json_put_real (job, "failure_rate", (double)failures.matched / failures.runs);
  json_put_int (job, "mean_duration", tally->mean_duration);
  json_put_time (job, "last_finished", tally->last_finished);
  json_put (job, "variants", json_object_get (tally->variants));
}

json_object *
jobs_view (Bot *bot, const RunFilter *filter, GError **error)
{
  g_autoptr (GPtrArray) tallies = store_job_tallies (bot->store, filter, error);
  if (tallies == NULL)
    return NULL;

  json_object *jobs = json_object_new_array ();
  for (guint i = 0; i < tallies->len; i++)
    describe (tallies->pdata[i], json_append_object (jobs));
  return jobs;
}
