#include "bot/model/history_runs.h"

static void
job_free (gpointer data)
{
  HistoryJob *job = data;
  g_free (job->name);
  g_free (job->release);
  json_object_put (job->variants);
  g_free (job);
}

HistoryRuns *
history_runs_new (void)
{
  HistoryRuns *tested = g_new (HistoryRuns, 1);
  tested->jobs = g_ptr_array_new_with_free_func (job_free);
  tested->runs = g_array_new (FALSE, FALSE, sizeof (HistoryRun));
  tested->payloads = g_string_chunk_new (4096);
  return tested;
}

void
history_runs_free (HistoryRuns *tested)
{
  if (tested == NULL)
    return;
  g_ptr_array_unref (tested->jobs);
  g_array_unref (tested->runs);
  g_string_chunk_free (tested->payloads);
  g_free (tested);
}
