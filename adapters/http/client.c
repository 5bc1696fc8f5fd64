/* Scheduling requests: how many at once, and when to try again. */
#include "adapters/http/transfer.h"
#include "bot/util/error.h"

#include <gio/gio.h>

#define FIRST_PAUSE_MICROSECONDS 250000
#define MAX_PAUSE_SECONDS 60
#define POLL_MILLISECONDS 100 /* how soon a cancellation or the end of a pause is noticed */

struct HttpClient
{
  const NetworkConfig *network;
  CURLM *multi;
  GQueue waiting;
  GQueue pausing; /* these keep their slots, so a server in trouble gets fewer requests */
  GQueue running;
};

static gboolean
is_cancelled (void)
{
  return g_cancellable_is_cancelled (g_cancellable_get_current ());
}

HttpClient *
http_client_new (const NetworkConfig *network)
{
  static gsize initialized;
  if (g_once_init_enter (&initialized))
    {
      curl_global_init (CURL_GLOBAL_DEFAULT);
      g_once_init_leave (&initialized, 1);
    }

  HttpClient *client = g_new0 (HttpClient, 1);
  client->network = network;
  client->multi = curl_multi_init ();
  return client;
}

void
http_client_free (HttpClient *client)
{
  g_queue_clear_full (&client->waiting, (GDestroyNotify)http_request_free);
  curl_multi_cleanup (client->multi);
  g_free (client);
}

static void
finish (HttpRequest *request)
{
  if (request->transfer->done == NULL)
    return;
  request->transfer->done (request, request->user_data);
  http_request_free (request);
}

static gboolean
may_try_again (const HttpClient *client, const HttpRequest *request)
{
  gint64 attempts = request->attempts > 0 ? request->attempts : client->network->attempts;
  return error_is (request->error, ERROR_TEMPORARY) && request->transfer->attempts_made < attempts
         && request->retry_after <= MAX_PAUSE_SECONDS && !is_cancelled ()
         && (!request->transfer->sink_was_fed || request->rewind != NULL);
}

static gint64
pause_microseconds (const HttpRequest *request)
{
  double backoff = FIRST_PAUSE_MICROSECONDS * g_random_double_range (1, 1.5);
  for (int i = 1; i < request->transfer->attempts_made; i++)
    backoff = MIN (2 * backoff, MAX_PAUSE_SECONDS * G_USEC_PER_SEC);
  return MAX ((gint64)backoff, request->retry_after * G_USEC_PER_SEC);
}

static void
conclude_attempt (HttpClient *client, HttpRequest *request, CURLcode result)
{
  curl_multi_remove_handle (client->multi, request->transfer->handle);
  g_queue_remove (&client->running, request);
  http_attempt_end (request, result);
  if (!may_try_again (client, request))
    {
      finish (request);
      return;
    }
  request->transfer->not_before = g_get_monotonic_time () + pause_microseconds (request);
  g_queue_push_tail (&client->pausing, request);
}

static void
start (HttpClient *client, HttpRequest *request)
{
  if (!http_attempt_begin (request, client->network))
    {
      finish (request);
      return;
    }
  curl_multi_add_handle (client->multi, request->transfer->handle);
  g_queue_push_tail (&client->running, request);
}

static void
start_due_requests (HttpClient *client)
{
  for (guint left = client->pausing.length; left > 0; left--)
    {
      HttpRequest *request = g_queue_pop_head (&client->pausing);
      if (request->transfer->not_before <= g_get_monotonic_time () || is_cancelled ())
        start (client, request);
      else
        g_queue_push_tail (&client->pausing, request);
    }
  while (client->waiting.length > 0
         && client->running.length + client->pausing.length < MAX (client->network->parallel, 1))
    start (client, g_queue_pop_head (&client->waiting));
}

/* Returns whether any attempt ended. */
static gboolean
advance_transfers (HttpClient *client)
{
  int count = 0;
  gboolean any_ended = FALSE;
  curl_multi_perform (client->multi, &count);
  for (CURLMsg *message; (message = curl_multi_info_read (client->multi, &count)) != NULL; any_ended = TRUE)
    {
      void *request = NULL;
      curl_easy_getinfo (message->easy_handle, CURLINFO_PRIVATE, &request);
      conclude_attempt (client, request, message->data.result);
    }
  return any_ended;
}

void
http_client_run (HttpClient *client)
{
  while (client->waiting.length + client->pausing.length + client->running.length > 0)
    {
      start_due_requests (client);
      if (is_cancelled ())
        while (client->running.length > 0)
          conclude_attempt (client, g_queue_peek_head (&client->running), CURLE_ABORTED_BY_CALLBACK);
      else if (!advance_transfers (client) && client->pausing.length + client->running.length > 0)
        curl_multi_poll (client->multi, NULL, 0, POLL_MILLISECONDS, NULL);
    }
}

void
http_client_queue (HttpClient *client, HttpRequest *request, HttpDone done)
{
  request->transfer->done = done;
  g_queue_push_tail (&client->waiting, request);
}

gboolean
http_client_send (HttpClient *client, HttpRequest *request, GError **error)
{
  http_client_queue (client, request, NULL);
  http_client_run (client);
  if (request->error == NULL)
    return TRUE;
  g_propagate_error (error, g_error_copy (request->error));
  return FALSE;
}
