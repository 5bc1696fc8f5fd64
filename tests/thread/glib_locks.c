/* Linked in with SANITIZE=thread. GLib's locks are bare futexes, which ThreadSanitizer cannot see, so it
 * would report every guarded access. These stand in front of the calls that regbot uses, and tell it what
 * they order. */
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function) ((__typeof__ (&(function)))dlsym (RTLD_NEXT, #function))

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);
  gboolean signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return signalled;
}

void
g_async_queue_push (GAsyncQueue *queue, gpointer data)
{
  __tsan_release (data);
  REAL (g_async_queue_push) (queue, data);
}

void
g_async_queue_push_front (GAsyncQueue *queue, gpointer item)
{
  __tsan_release (item);
  REAL (g_async_queue_push_front) (queue, item);
}

static gpointer
received (gpointer item)
{
  if (item != NULL)
    __tsan_acquire (item);
  return item;
}

gpointer
g_async_queue_pop (GAsyncQueue *queue)
{
  return received (REAL (g_async_queue_pop) (queue));
}

gpointer
g_async_queue_timeout_pop (GAsyncQueue *queue, guint64 timeout)
{
  return received (REAL (g_async_queue_timeout_pop) (queue, timeout));
}

typedef struct
{
  GThreadPool *pool;
  GFunc run;
  gpointer data, user_data;
} Work;

static void
work_run (gpointer data, G_GNUC_UNUSED gpointer user_data)
{
  g_autofree Work *work = received (data);
  work->run (work->data, work->user_data);
  __tsan_release (work->pool);
}

/* The pool's user data becomes the Work that each push copies. */
GThreadPool *
g_thread_pool_new (GFunc func, gpointer user_data, gint max_threads, gboolean exclusive, GError **error)
{
  Work *pattern = g_new (Work, 1);
  *pattern = (Work){ .run = func, .user_data = user_data };
  return pattern->pool = REAL (g_thread_pool_new) (work_run, pattern, max_threads, exclusive, error);
}

gboolean
g_thread_pool_push (GThreadPool *pool, gpointer data, GError **error)
{
  Work *work = g_memdup2 (pool->user_data, sizeof (Work));
  work->data = data;
  __tsan_release (work);
  return REAL (g_thread_pool_push) (pool, work, error);
}

void
g_thread_pool_free (GThreadPool *pool, gboolean immediate, gboolean wait_)
{
  g_free (pool->user_data);
  REAL (g_thread_pool_free) (pool, immediate, wait_);
  __tsan_acquire (pool);
}

gboolean (g_once_init_enter) (volatile void *location)
{
  gboolean first = REAL (g_once_init_enter) (location);
  __tsan_acquire ((void *)location);
  return first;
}

void (g_once_init_leave) (volatile void *location, gsize result)
{
  __tsan_release ((void *)location);
  REAL (g_once_init_leave) (location, result);
}

static _Thread_local GDestroyNotify pending_clear;

static void
box_clear (gpointer box)
{
  pending_clear (received (box));
}

void
g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  __tsan_release (mem_block);
  pending_clear = clear_func;
  REAL (g_atomic_rc_box_release_full) (mem_block, box_clear);
}

/* What GLib allocates and frees for itself, it guards with those same locks. */
const char *__tsan_default_suppressions (void);

const char *
__tsan_default_suppressions (void)
{
  return "called_from_lib:libglib-2.0.so\n"
         "called_from_lib:libgobject-2.0.so\n"
         "called_from_lib:libgio-2.0.so\n";
}
