#include "adapters/http/client.h"
#include "bot/util/error.h"

#include <gio/gio.h>

#define OK(body) "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n" body
#define CUT_SHORT "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nhalf"
#define STATUS(line) "HTTP/1.1 " line "\r\nConnection: close\r\n\r\nwhy"

static const NetworkConfig NETWORK = { .proxy = "", .timeout = 60, .attempts = 3, .parallel = 4 };

/* A server that gives each of @answers to one connection. */
typedef struct
{
  const char *const *answers;
  int together; /* connections that must be open before any is answered */
  GSocketListener *listener;
  GCancellable *stop;
  GThread *thread;
  int served;
  char *url;
  HttpClient *client;
} Server;

static void
answer (Server *server, GSocketConnection *connection)
{
  char request[4096];
  const char *text = server->answers[server->served++];
  g_input_stream_read (g_io_stream_get_input_stream (G_IO_STREAM (connection)), request, sizeof request, NULL,
                       NULL);
  g_output_stream_write_all (g_io_stream_get_output_stream (G_IO_STREAM (connection)), text, strlen (text),
                             NULL, NULL, NULL);
}

static gpointer
serve (gpointer data)
{
  Server *server = data;
  g_autoptr (GPtrArray) open = g_ptr_array_new_with_free_func (g_object_unref);
  for (GSocketConnection *next;
       (next = g_socket_listener_accept (server->listener, NULL, server->stop, NULL));)
    {
      g_ptr_array_add (open, next);
      if ((int)open->len < server->together)
        continue;
      for (guint i = 0; i < open->len; i++)
        answer (server, open->pdata[i]);
      g_ptr_array_set_size (open, 0);
    }
  return NULL;
}

static Server *
server_start (int together, const char *const *answers)
{
  Server *server = g_new0 (Server, 1);
  *server = (Server){ answers, together, g_socket_listener_new (), g_cancellable_new () };
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) bound = NULL;
  g_assert_true (g_socket_listener_add_address (server->listener, any_port, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
  server->url = g_strdup_printf ("http://127.0.0.1:%d/path?key=secret",
                                 g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound)));
  server->client = http_client_new (&NETWORK);
  server->thread = g_thread_new ("server", serve, server);
  return server;
}
#define SERVE(together, ...) server_start (together, (const char *const[]){ __VA_ARGS__ })

/* Gives the number of requests that it answered. */
static int
server_stop (Server *server)
{
  g_cancellable_cancel (server->stop);
  g_thread_join (server->thread);
  int served = server->served;
  http_client_free (server->client);
  g_object_unref (server->listener);
  g_object_unref (server->stop);
  g_free (server->url);
  g_free (server);
  return served;
}

static void
test_only_temporary_faults_of_reads_are_tried_again (void)
{
  static const struct
  {
    const char *method, *first;
    int requests, code; /* -1 for success */
  } cases[] = {
    { "GET", STATUS ("503 Busy"), 2, -1 },
    { "GET", CUT_SHORT, 2, -1 },
    { "GET", STATUS ("429 Slow\r\nRetry-After: 3600"), 1, ERROR_TEMPORARY },
    { "GET", STATUS ("404 No"), 1, ERROR_NOT_FOUND },
    { "GET", STATUS ("403 No"), 1, ERROR_DENIED },
    { "GET", STATUS ("302 Found\r\nLocation: /other"), 1, ERROR_FAILED },
    { "PUT", STATUS ("503 Busy"), 1, ERROR_TEMPORARY },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      Server *server = SERVE (1, cases[i].first, OK ("whole"));
      g_autoptr (HttpRequest) request = http_request_new (cases[i].method, server->url, "listing");
      g_autoptr (GError) error = NULL;
      gboolean ok = http_client_send (server->client, request, &error);
      g_assert_cmpint (ok ? -1 : error->code, ==, cases[i].code);
      g_assert_cmpstr (request->response->str, ==, ok ? "whole" : "why");
      g_assert_true (
          ok || (g_str_has_prefix (error->message, "listing: ") && !strstr (error->message, "secret")));
      g_assert_cmpint (server_stop (server), ==, cases[i].requests);
    }
}

static void
test_retry_after_is_waited_for (void)
{
  Server *server = SERVE (1, STATUS ("429 Slow\r\nRetry-After: 1"), OK (""));
  g_autoptr (HttpRequest) request = http_request_new ("GET", server->url, "listing");
  gint64 start = g_get_monotonic_time ();
  g_assert_true (http_client_send (server->client, request, NULL));
  g_assert_cmpint (g_get_monotonic_time () - start, >=, G_USEC_PER_SEC);
  server_stop (server);
}

static gboolean
append (const char *data, gsize length, gpointer text, G_GNUC_UNUSED GError **error)
{
  g_string_append_len (text, data, length);
  return strstr (((GString *)text)->str, "enough") == NULL;
}

static void
empty (gpointer text)
{
  g_string_truncate (text, 0);
}

static void
test_sinks (void)
{
  static const struct
  {
    const char *first;
    void (*rewind) (gpointer);
    gboolean ok;
    const char *received;
  } cases[] = {
    { CUT_SHORT, empty, TRUE, "whole" },
    { CUT_SHORT, NULL, FALSE, "half" },
    { STATUS ("500 Oops"), NULL, TRUE, "whole" },
    { "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nenough", NULL, TRUE, "enough" },
    { OK ("more than ten bytes"), empty, FALSE, "" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      Server *server = SERVE (1, cases[i].first, OK ("whole"));
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (HttpRequest) request = http_request_new ("GET", server->url, "log");
      request->sink = append;
      request->rewind = cases[i].rewind;
      request->user_data = text;
      request->max_bytes = 10;
      g_assert_cmpint (http_client_send (server->client, request, NULL), ==, cases[i].ok);
      g_assert_cmpstr (text->str, ==, cases[i].received);
      server_stop (server);
    }
}

static void
count_success (HttpRequest *request, gpointer count)
{
  *(int *)count += request->error == NULL;
}

static void
test_requests_run_in_parallel (void)
{
  Server *server = SERVE (4, OK (""), OK (""), OK (""), OK (""), OK (""), OK (""), OK (""), OK (""));
  int succeeded = 0;
  for (int i = 0; i < 8; i++)
    {
      HttpRequest *request = http_request_new ("GET", server->url, "file");
      request->user_data = &succeeded;
      http_client_queue (server->client, request, count_success);
    }
  http_client_run (server->client);
  g_assert_cmpint (succeeded, ==, 8);
  server_stop (server);
}

static gpointer
cancel_soon (gpointer cancellable)
{
  g_usleep (G_USEC_PER_SEC / 10);
  g_cancellable_cancel (cancellable);
  return NULL;
}

static void
test_a_hanging_request_can_be_cancelled (void)
{
  Server *server = SERVE (2, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (HttpRequest) request = http_request_new ("GET", server->url, "listing");
  GThread *thread = g_thread_new ("cancel", cancel_soon, cancellable);
  g_cancellable_push_current (cancellable);
  g_assert_false (http_client_send (server->client, request, NULL));
  g_cancellable_pop_current (cancellable);
  g_assert_nonnull (strstr (request->error->message, "cancelled"));
  g_thread_join (thread);
  server_stop (server);
}

static void
test_a_line_break_cannot_add_a_header (void)
{
  Server *server = SERVE (1, OK (""));
  g_autoptr (HttpRequest) request = http_request_new ("GET", server->url, "listing");
  http_request_set_bearer (request, "token\r\nX-Other: 1");
  g_assert_false (http_client_send (server->client, request, NULL));
  g_assert_false (request->maybe_sent);
  g_assert_cmpint (server_stop (server), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/http-client/retries", test_only_temporary_faults_of_reads_are_tried_again);
  g_test_add_func ("/http-client/retry-after", test_retry_after_is_waited_for);
  g_test_add_func ("/http-client/sinks", test_sinks);
  g_test_add_func ("/http-client/parallel", test_requests_run_in_parallel);
  g_test_add_func ("/http-client/cancel", test_a_hanging_request_can_be_cancelled);
  g_test_add_func ("/http-client/header", test_a_line_break_cannot_add_a_header);
  return g_test_run ();
}
