#include "bot/collect/workers.h"

#define MAX_LOCAL_THREADS 8
#define MIN_TASKS_UNDER_WAY 8

struct Workers
{
  GCancellable *cancellable;
  GPtrArray *sources;
  GAsyncQueue *idle_sources;
  GThreadPool *pool;
  GQueue jobs;
  GMutex lock;
  GCond job_done;
};

typedef struct
{
  WorkFunc func;
  gpointer task;
  gboolean is_done;
} Job;

static void
run_job (gpointer data, gpointer user_data)
{
  Job *job = data;
  Workers *workers = user_data;
  CiSource *source = g_async_queue_pop (workers->idle_sources);
  g_cancellable_push_current (workers->cancellable);
  job->func (source, job->task);
  g_cancellable_pop_current (workers->cancellable);
  g_async_queue_push_front (workers->idle_sources, source);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&workers->lock);
  job->is_done = TRUE;
  g_cond_signal (&workers->job_done);
}

Workers *
workers_new (Bot *bot, const CiConfig *ci, GError **error)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func ((GDestroyNotify)ci_source_close);
  for (guint wanted = 1; sources->len < wanted;)
    {
      CiSource *source = ci_source_open (bot->config, ci, error);
      if (source == NULL)
        return NULL;
      g_ptr_array_add (sources, source);
      wanted = source->is_remote ? bot->config->network.parallel
                                 : MIN (g_get_num_processors (), MAX_LOCAL_THREADS);
    }

  Workers *workers = g_new0 (Workers, 1);
  workers->cancellable = bot->cancellable ? g_object_ref (bot->cancellable) : g_cancellable_new ();
  workers->idle_sources = g_async_queue_new ();
  for (guint i = 0; i < sources->len; i++)
    g_async_queue_push (workers->idle_sources, sources->pdata[i]);
  workers->pool = g_thread_pool_new (run_job, workers, sources->len, TRUE, NULL);
  workers->sources = g_steal_pointer (&sources);
  g_mutex_init (&workers->lock);
  g_cond_init (&workers->job_done);
  return workers;
}

void
workers_free (Workers *workers)
{
  g_thread_pool_free (workers->pool, FALSE, TRUE);
  g_async_queue_unref (workers->idle_sources);
  g_ptr_array_unref (workers->sources);
  g_object_unref (workers->cancellable);
  g_mutex_clear (&workers->lock);
  g_cond_clear (&workers->job_done);
  g_free (workers);
}

CiSource *
workers_source (Workers *workers)
{
  return workers->sources->pdata[0];
}

void
workers_start (Workers *workers, WorkFunc func, gpointer task)
{
  Job *job = g_new (Job, 1);
  *job = (Job){ func, task };
  g_queue_push_tail (&workers->jobs, job);
  g_thread_pool_push (workers->pool, job, NULL);
}

gboolean
workers_are_busy (const Workers *workers)
{
  return workers->jobs.length >= MAX (workers->sources->len + 2, MIN_TASKS_UNDER_WAY);
}

gpointer
workers_take (Workers *workers)
{
  g_autofree Job *job = g_queue_pop_head (&workers->jobs);
  if (job == NULL)
    return NULL;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&workers->lock);
  while (!job->is_done)
    g_cond_wait (&workers->job_done, &workers->lock);
  return job->task;
}
