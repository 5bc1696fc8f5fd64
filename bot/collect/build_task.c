#include "bot/collect/build_task.h"

#include "bot/util/clock.h"
#include "bot/util/glob.h"

/* A run is looked at in every pass until it is this old, in case files arrive late. */
#define SETTLING_TIME HOUR
#define SETTLING_TIME_IF_INCOMPLETE DAY

/* After that, an outcome that may still be replaced is looked at daily. */
#define PROVISIONAL_TIME WEEK

/* From this pass on, a file that will not download no longer holds back its run. */
#define LAST_TRY 3

/* No files have this fingerprint, so a run that was stored without some of them is read again. */
#define FINGERPRINT_INCOMPLETE "incomplete"

#define SAMPLE_BUCKETS 10000

BuildTask *
build_task_new (const Pass *pass, Listing *listing, const DueBuild *due)
{
  g_autofree char *job = g_strconcat (pass->ci->job_prefix, due->build->job, NULL);
  BuildTask *task = g_new (BuildTask, 1);
  *task = (BuildTask){
    pass,
    listing,
    due->build,
    .is_retry = due->state.faults > 0,
    .state = due->state,
    .run = run_new (pass->ci->name, job, due->build->id),
  };
  return task;
}

void
build_task_free (BuildTask *task)
{
  g_free (task->stored_fingerprint);
  run_free (task->run);
  g_clear_pointer (&task->content, run_content_free);
  g_free (task->fingerprint);
  g_clear_error (&task->error);
  g_free (task);
}

/* By a hash of the run's name, so that every pass and every copy of regbot picks the same ones. */
static gboolean
is_in_sample (const Run *run, double share)
{
  g_autofree char *name = g_strconcat (run->job, "/", run->build, NULL);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_MD5, name, -1);
  return g_ascii_strtoull (digest + strlen (digest) / 2, NULL, 16) % SAMPLE_BUCKETS < share * SAMPLE_BUCKETS;
}

static LogsWanted
choose_logs (const BuildTask *task)
{
  if (task->run->result == RUN_ABORTED)
    return LOGS_MAIN;
  if (task->run->result != RUN_SUCCESS || task->wants_passing_logs)
    return LOGS_ALL;
  return is_in_sample (task->run, task->pass->bot->config->logs.sample) ? LOGS_ALL : LOGS_NONE;
}

static gint64
next_check (gint64 age, gboolean is_provisional, gboolean is_incomplete, gint64 now)
{
  if (age < (is_provisional || is_incomplete ? SETTLING_TIME_IF_INCOMPLETE : SETTLING_TIME))
    return CHECK_NEXT_PASS;
  return is_provisional && age < PROVISIONAL_TIME ? now + DAY : CHECK_NEVER;
}

static void
plan_another_reading (BuildTask *task)
{
  gint64 now = task->pass->bot->now, age = now - task->run->finished;
  g_free (task->fingerprint);
  task->fingerprint = g_strdup (FINGERPRINT_INCOMPLETE);
  if (age < PROVISIONAL_TIME)
    task->state.check_at = now + (age < DAY ? HOUR : DAY);
}

static gboolean
read_finished (CiSource *source, BuildTask *task, gboolean is_provisional, GError **error)
{
  const Pass *pass = task->pass;
  const LogsConfig *logs = &pass->bot->config->logs;
  Run *run = task->run;
  g_autoptr (GPtrArray) files = run_files_new ();
  if (!source->list_files (source, run, files, error))
    return FALSE;

  task->fingerprint = run_files_fingerprint (logs, run, files);
  task->state.check_at = next_check (pass->bot->now - run->finished, is_provisional,
                                     !run_files_have_top_log (logs, files), pass->bot->now);
  if (g_strcmp0 (task->fingerprint, task->stored_fingerprint) == 0)
    return TRUE;

  if (glob_find (logs->aggregates, task->build->job) >= 0)
    run->kind = RUN_AGGREGATE;
  variant_rules_apply (pass->variants, run);
  gboolean last_try =
      task->state.faults + 1 >= LAST_TRY || g_strcmp0 (task->stored_fingerprint, FINGERPRINT_INCOMPLETE) == 0;
  RunReading reading = { logs, source, files, choose_logs (task), .last_try = last_try };
  task->content = run_files_read (&reading, run, error);
  if (last_try && run->problems != NULL)
    plan_another_reading (task);
  return task->content != NULL;
}

static gboolean
look (CiSource *source, BuildTask *task, GError **error)
{
  const Pass *pass = task->pass;
  gint64 now = pass->bot->now;
  Run *run = task->run;
  gboolean is_provisional = FALSE;
  task->state.started = task->build->started;
  if (!source->read_run (source, task->listing->name, task->build, now, run, &is_provisional, error))
    return FALSE;

  /* Later listings start from these times, so one that the run contradicts is dropped. */
  if (ABS (run->started - task->build->started) > pass->ci->timeout)
    task->state.started = 0;
  task->state.finished = run->finished;
  task->state.check_at = run->finished > now ? run->finished : CHECK_NEXT_PASS;
  if (run->finished == 0 || run->finished <= pass->since || run->finished > now)
    return TRUE;
  return read_finished (source, task, is_provisional, error);
}

void
build_task_run (CiSource *source, gpointer data)
{
  BuildTask *task = data;
  if (look (source, task, &task->error))
    {
      task->state.faults = 0;
      return;
    }

  /* A stop is no fault of the build's. */
  task->state.faults += !g_cancellable_is_cancelled (g_cancellable_get_current ());
  task->state.check_at = CHECK_NEXT_PASS;
}
