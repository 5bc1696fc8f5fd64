#include "adapters/service/chat_desk.h"
#include "adapters/chat/answer.h"
#include "adapters/service/log.h"
#include "bot/util/error.h"

/* Slack allows three seconds, which include the network. */
#define DEADLINE (2 * G_TIME_SPAN_SECOND)
#define MAX_WAITING 200

struct ChatDesk
{
  /* Apart, so that slow searches cannot hold up `pause`, nor a hanging tracker hold up `status`. */
  GThreadPool *questions, *changes;
};

/* Shared by the request's thread and the one that does the work. */
typedef struct
{
  Setup *setup;
  Delivery *delivery;
  GMutex lock;
  GCond answered;
  gboolean done, overdue;
  json_object *message; /* once done, unless overdue; NULL when there is nothing to say */
} ChatJob;

static void
job_clear (gpointer data)
{
  ChatJob *job = data;
  json_object_put (job->message);
  delivery_free (job->delivery);
  setup_unref (job->setup);
  g_mutex_clear (&job->lock);
  g_cond_clear (&job->answered);
}

static void
job_unref (ChatJob *job)
{
  g_atomic_rc_box_release_full (job, job_clear);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ChatJob, job_unref)

static json_object *
job_answer (ChatJob *job)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BotLoan) loan = bot_pool_lend (job->setup->chat_bots, job->delivery->actor, &error);
  if (loan != NULL)
    return chat_answer (loan->bot, job->delivery);
  g_warning ("%s", error->message);
  return chat_notice (job->setup->config, job->delivery, "unavailable");
}

/* Takes *@message if the request is still waiting for it. */
static void
job_hand_over (ChatJob *job, json_object **message)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->lock);
  job->done = TRUE;
  if (!job->overdue)
    job->message = g_steal_pointer (message);
  g_cond_signal (&job->answered);
}

static void
job_run (gpointer data, gpointer stopping)
{
  g_autoptr (ChatJob) job = data;
  const Delivery *delivery = job->delivery;
  log_set_task ("chat");
  g_cancellable_push_current (stopping);
  g_autoptr (json_object) message = job_answer (job);
  job_hand_over (job, &message);

  g_autoptr (GError) error = NULL;
  if (message != NULL && delivery->response_url != NULL
      && !workspace_post (delivery->workspace, &job->setup->config->network, delivery->response_url, message,
                          &error))
    g_warning ("%s", error->message);
  g_cancellable_pop_current (stopping);
}

/* FALSE when the deadline came first. */
static gboolean
job_wait (ChatJob *job, json_object **out_message)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->lock);
  gint64 deadline = g_get_monotonic_time () + DEADLINE;
  while (!job->done && g_cond_wait_until (&job->answered, &job->lock, deadline))
    continue;
  job->overdue = !job->done;
  *out_message = g_steal_pointer (&job->message);
  return job->done;
}

/* Takes over @delivery. */
static json_object *
answer_in_time (ChatDesk *desk, Setup *setup, Delivery *delivery)
{
  g_autoptr (ChatJob) job = g_atomic_rc_box_new0 (ChatJob);
  job->setup = setup_ref (setup);
  job->delivery = delivery;
  g_mutex_init (&job->lock);
  g_cond_init (&job->answered);
  if (delivery->is_probe)
    return NULL;
  GThreadPool *threads = chat_will_change (delivery) ? desk->changes : desk->questions;
  if (g_thread_pool_unprocessed (threads) >= MAX_WAITING)
    return chat_notice (setup->config, delivery, "busy");

  json_object *message = NULL;
  g_thread_pool_push (threads, g_atomic_rc_box_acquire (job), NULL);
  if (job_wait (job, &message))
    return message;
  return chat_notice (setup->config, delivery, delivery->response_url ? "later" : "no_way_back");
}

void
chat_desk_answer (ChatDesk *desk, Setup *setup, const char *name, ServerRequest *request)
{
  g_autoptr (GError) error = NULL;
  const Workspace *workspace = setup_workspace (setup, name);
  Delivery *delivery = workspace ? delivery_read (workspace, request, &error) : NULL;
  if (workspace == NULL)
    reply_problem (request, MHD_HTTP_NOT_FOUND, "no chat is configured under that name");
  else if (error_is (error, ERROR_DENIED))
    reply_problem (request, MHD_HTTP_UNAUTHORIZED, "%s", error->message);
  else if (delivery == NULL)
    reply_error (request, error);
  else
    {
      g_autoptr (json_object) message = answer_in_time (desk, setup, delivery);
      if (message != NULL)
        reply_json (request, MHD_HTTP_OK, message);
      else
        reply_text (request, MHD_HTTP_OK, "");
    }
}

ChatDesk *
chat_desk_new (GCancellable *stopping)
{
  ChatDesk *desk = g_new (ChatDesk, 1);
  desk->questions = g_thread_pool_new (job_run, stopping, CHAT_QUESTION_THREADS, TRUE, NULL);
  desk->changes = g_thread_pool_new (job_run, stopping, CHAT_CHANGE_THREADS, TRUE, NULL);
  return desk;
}

void
chat_desk_free (ChatDesk *desk)
{
  g_thread_pool_free (desk->questions, FALSE, TRUE);
  g_thread_pool_free (desk->changes, FALSE, TRUE);
  g_free (desk);
}
