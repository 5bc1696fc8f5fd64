#include "adapters/service/scheduler.h"
#include "adapters/service/log.h"
#include "bot/stages/stages.h"

/* Keeps pollers that started together from asking together for ever. */
#define JITTER 0.1

struct Scheduler
{
  GCancellable *stopping;
  GMutex lock; /* for all that follows, and for the workers' members */
  GCond changed;
  gboolean closed;
  Setup *setup;
  GPtrArray *tasks;
  GPtrArray *workers; /* one for each task's name so far; it sleeps while its task is not configured */
};

typedef struct
{
  Scheduler *scheduler;
  char *name;
  GThread *thread;
  gint64 due; /* in monotonic time */
  gboolean running, woken;
  guint failures_in_a_row;
  gint64 passes, failures;
  double seconds;
  char *last_summary; /* the thread's own */
} StageThread;

gint64
scheduler_delay (gint64 interval, guint failures, gint64 max_backoff)
{
  gint64 delay = MAX (interval, 1);
  for (guint i = 1; i < failures && delay < max_backoff; i++)
    delay = MIN (2 * delay, max_backoff);
  return delay;
}

static const Task *
task_find (GPtrArray *tasks, const char *name)
{
  for (guint i = 0; i < tasks->len; i++)
    if (g_str_equal (((Task *)tasks->pdata[i])->name, name))
      return tasks->pdata[i];
  return NULL;
}

static StageThread *
worker_find (Scheduler *scheduler, const char *name)
{
  for (guint i = 0; i < scheduler->workers->len; i++)
    if (g_strcmp0 (((StageThread *)scheduler->workers->pdata[i])->name, name) == 0)
      return scheduler->workers->pdata[i];
  return NULL;
}

/* A pass that went like the one before is not worth a line. */
static void
summary_log (StageThread *worker, json_object *summary)
{
  const char *text = json_format (summary);
  if (g_strcmp0 (text, worker->last_summary) == 0 || json_object_object_length (summary) == 0)
    g_debug ("%s", text);
  else
    g_message ("%s", text);
  g_free (worker->last_summary);
  worker->last_summary = g_strdup (text);
}

static gboolean
pass_run (StageThread *worker, Setup *setup, const Task *task)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (json_object) summary = json_object_new_object ();
  g_autoptr (BotLoan) loan = bot_pool_lend (setup->task_bots, "regbot", &error);
  gboolean succeeded = loan != NULL && task_run (task, loan->bot, summary, &error);
  if (succeeded)
    summary_log (worker, summary);
  else if (!g_cancellable_is_cancelled (worker->scheduler->stopping))
    g_warning ("%s", error->message);
  return succeeded;
}

/* Called with the lock, which it gives up during the pass. */
static void
worker_pass (StageThread *worker, const Task *task)
{
  Scheduler *scheduler = worker->scheduler;
  g_autoptr (Setup) setup = setup_ref (scheduler->setup);
  g_autoptr (GPtrArray) tasks = g_ptr_array_ref (scheduler->tasks);
  gint64 started = g_get_monotonic_time ();
  worker->running = TRUE;
  worker->woken = FALSE;

  g_mutex_unlock (&scheduler->lock);
  gboolean succeeded = pass_run (worker, setup, task);
  g_mutex_lock (&scheduler->lock);

  gint64 now = g_get_monotonic_time ();
  worker->running = FALSE;
  worker->passes++;
  worker->failures += !succeeded;
  worker->seconds += (double)(now - started) / G_TIME_SPAN_SECOND;
  worker->failures_in_a_row = succeeded || setup != scheduler->setup ? 0 : worker->failures_in_a_row + 1;
  gint64 delay =
      scheduler_delay (task->interval, worker->failures_in_a_row, setup->config->service.max_backoff);
  worker->due = now + delay * G_TIME_SPAN_SECOND * g_random_double_range (1 - JITTER, 1);

  /* Also after a failure, since a source that failed halfway has stored something. */
  for (int i = 0; task->wakes[i] != NULL; i++)
    worker_find (scheduler, task->wakes[i])->woken = TRUE;
  g_cond_broadcast (&scheduler->changed);
}

static gpointer
worker_run (gpointer data)
{
  StageThread *worker = data;
  Scheduler *scheduler = worker->scheduler;
  log_set_task (worker->name);
  g_cancellable_push_current (scheduler->stopping);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&scheduler->lock);
  while (!scheduler->closed)
    {
      const Task *task = task_find (scheduler->tasks, worker->name);
      if (task == NULL || g_cancellable_is_cancelled (scheduler->stopping))
        g_cond_wait (&scheduler->changed, &scheduler->lock);
      else if (worker->woken || g_get_monotonic_time () >= worker->due)
        worker_pass (worker, task);
      else
        g_cond_wait_until (&scheduler->changed, &scheduler->lock, worker->due);
    }
  g_cancellable_pop_current (scheduler->stopping);
  return NULL;
}

static StageThread *
worker_start (Scheduler *scheduler, const char *name)
{
  StageThread *worker = g_new0 (StageThread, 1);
  worker->scheduler = scheduler;
  worker->name = g_strdup (name);
  worker->thread = g_thread_new (name, worker_run, worker);
  g_ptr_array_add (scheduler->workers, worker);
  return worker;
}

static void
worker_free (gpointer data)
{
  StageThread *worker = data;
  g_free (worker->name);
  g_free (worker->last_summary);
  g_free (worker);
}

Scheduler *
scheduler_new (GCancellable *stopping)
{
  Scheduler *scheduler = g_new0 (Scheduler, 1);
  scheduler->stopping = stopping;
  scheduler->tasks = g_ptr_array_new ();
  scheduler->workers = g_ptr_array_new_with_free_func (worker_free);
  g_mutex_init (&scheduler->lock);
  g_cond_init (&scheduler->changed);
  return scheduler;
}

void
scheduler_use (Scheduler *scheduler, Setup *setup)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&scheduler->lock);
  g_ptr_array_unref (scheduler->tasks);
  g_clear_pointer (&scheduler->setup, setup_unref);
  scheduler->setup = setup_ref (setup);
  scheduler->tasks = tasks_list (setup->config);
  for (guint i = 0; i < scheduler->tasks->len; i++)
    {
      const Task *task = scheduler->tasks->pdata[i];
      StageThread *worker = worker_find (scheduler, task->name);
      if (worker == NULL)
        worker = worker_start (scheduler, task->name);
      worker->woken = TRUE;
      worker->failures_in_a_row = 0;
    }
  g_cond_broadcast (&scheduler->changed);
}

void
scheduler_run_now (Scheduler *scheduler, const char *name, gint64 seconds)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&scheduler->lock);
  StageThread *worker = worker_find (scheduler, name);
  if (worker == NULL)
    return;

  gint64 wanted = worker->passes + (worker->running ? 2 : 1);
  gint64 deadline = g_get_monotonic_time () + seconds * G_TIME_SPAN_SECOND;
  worker->woken = TRUE;
  g_cond_broadcast (&scheduler->changed);
  while (worker->passes < wanted && !g_cancellable_is_cancelled (scheduler->stopping)
         && g_cond_wait_until (&scheduler->changed, &scheduler->lock, deadline))
    continue;
}

json_object *
scheduler_describe (Scheduler *scheduler)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&scheduler->lock);
  json_object *tasks = json_object_new_array ();
  for (guint i = 0; i < scheduler->tasks->len; i++)
    {
      const StageThread *worker = worker_find (scheduler, ((Task *)scheduler->tasks->pdata[i])->name);
      json_object *task = json_append_object (tasks);
      json_put_string (task, "task", worker->name);
      json_put_int (task, "running", worker->running);
      json_put_int (task, "passes", worker->passes);
      json_put_int (task, "failures", worker->failures);
      json_put_real (task, "seconds", worker->seconds);
    }
  return tasks;
}

void
scheduler_free (Scheduler *scheduler)
{
  g_mutex_lock (&scheduler->lock);
  scheduler->closed = TRUE;
  g_cond_broadcast (&scheduler->changed);
  g_mutex_unlock (&scheduler->lock);
  for (guint i = 0; i < scheduler->workers->len; i++)
    g_thread_join (((StageThread *)scheduler->workers->pdata[i])->thread);

  g_ptr_array_unref (scheduler->workers);
  g_ptr_array_unref (scheduler->tasks);
  g_clear_pointer (&scheduler->setup, setup_unref);
  g_mutex_clear (&scheduler->lock);
  g_cond_clear (&scheduler->changed);
  g_free (scheduler);
}
