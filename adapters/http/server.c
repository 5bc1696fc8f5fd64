#include "adapters/http/server.h"
#include "bot/util/error.h"
#include <fcntl.h>

#define DRAIN_SECONDS 5
#define HEADERS_MAX_SIZE (64 * 1024)

struct Server
{
  char *address, *certificate, *key, *url;
  ServerHandler handler;
  GSocket *socket;
  gboolean loopback;
  struct MHD_Daemon *daemon;

  GMutex lock;
  GCond idle;
  guint requests; /* in progress */
};

typedef struct
{
  ServerRequest *request;
  gsize received;
} Exchange;

static void
refuse_size (ServerRequest *request)
{
  reply_problem (request, MHD_HTTP_CONTENT_TOO_LARGE, "the request's body exceeds the limit of %zu bytes",
                 request->body_limit);
}

static void
admit (Server *server, ServerRequest *request)
{
  request->on_loopback = server->loopback;
  server->handler.admit (request, server->handler.data);
  if (request->status != 0)
    return;

  const char *length = request_header (request, MHD_HTTP_HEADER_CONTENT_LENGTH);
  g_autoptr (GError) error = NULL;
  if (length != NULL && g_ascii_strtoull (length, NULL, 10) > request->body_limit)
    refuse_size (request);
  else if (request->wants_upload && (request->upload = upload_new (request->connection, &error)) == NULL)
    reply_error (request, error);
}

/* libmicrohttpd cannot reply in the middle of a body, so the rest of a refused one is read and dropped. */
static void
receive (Exchange *exchange, const char *data, gsize size)
{
  ServerRequest *request = exchange->request;
  g_autoptr (GError) error = NULL;
  exchange->received += size;
  if (request->status != 0)
    return;

  if (exchange->received > request->body_limit)
    refuse_size (request);
  else if (request->upload == NULL)
    g_string_append_len (request->body, data, size);
  else if (!upload_feed (request->upload, data, size, &error))
    reply_error (request, error);
}

static void
answer (Server *server, ServerRequest *request)
{
  g_autoptr (GError) error = NULL;
  if (request->upload != NULL && !upload_finish (request->upload, &error))
    reply_error (request, error);
  else
    server->handler.answer (request, server->handler.data);
}

static void
count_requests (Server *server, int change)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&server->lock);
  server->requests += change;
  if (server->requests == 0)
    g_cond_signal (&server->idle);
}

static enum MHD_Result
on_request (void *data, struct MHD_Connection *connection, const char *path, const char *method,
            const char *version G_GNUC_UNUSED, const char *piece, size_t *piece_size, void **state)
{
  Server *server = data;
  Exchange *exchange = *state;
  if (exchange == NULL)
    {
      count_requests (server, +1);
      *state = exchange = g_new0 (Exchange, 1);
      exchange->request = request_new (connection, method, path);
      admit (server, exchange->request);
      if (exchange->request->status == 0)
        return MHD_YES;
    }
  else if (*piece_size > 0)
    {
      receive (exchange, piece, *piece_size);
      *piece_size = 0;
      /* A chunked body may never end. */
      return exchange->received / 2 > exchange->request->body_limit ? MHD_NO : MHD_YES;
    }
  else if (exchange->request->status == 0)
    answer (server, exchange->request);

  return MHD_queue_response (connection, exchange->request->status, exchange->request->response);
}

static void
on_completed (void *server, struct MHD_Connection *connection G_GNUC_UNUSED, void **state,
              enum MHD_RequestTerminationCode code G_GNUC_UNUSED)
{
  Exchange *exchange = g_steal_pointer (state);
  if (exchange == NULL)
    return;
  request_free (exchange->request);
  g_free (exchange);
  count_requests (server, -1);
}

static GSocket *
listen_at (const char *address, GError **error)
{
  g_autoptr (GSocketConnectable) host = g_network_address_parse (address, 0, error);
  if (host == NULL)
    return NULL;
  g_autoptr (GSocketAddressEnumerator) candidates = g_socket_connectable_enumerate (host);
  g_autoptr (GSocketAddress) first = g_socket_address_enumerator_next (candidates, NULL, error);
  if (first == NULL)
    return NULL;

  g_autoptr (GSocket) socket =
      g_socket_new (g_socket_address_get_family (first), G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, error);
  if (socket == NULL)
    return NULL;
  g_socket_set_listen_backlog (socket, SERVER_MAX_CONNECTIONS);
  if (!g_socket_bind (socket, first, TRUE, error) || !g_socket_listen (socket, error))
    return NULL;
  return g_steal_pointer (&socket);
}

static gboolean
describe_socket (Server *server, GError **error)
{
  g_autoptr (GSocketAddress) bound = g_socket_get_local_address (server->socket, error);
  if (bound == NULL)
    return FALSE;
  g_autofree char *text = g_socket_connectable_to_string (G_SOCKET_CONNECTABLE (bound));
  server->url = g_strconcat (server->certificate ? "https://" : "http://", text, NULL);
  server->loopback =
      g_inet_address_get_is_loopback (g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (bound)));
  return TRUE;
}

static gboolean
start_daemon (Server *server, GError **error)
{
  struct MHD_OptionItem tls[] = {
    { MHD_OPTION_HTTPS_MEM_CERT, 0, server->certificate },
    { MHD_OPTION_HTTPS_MEM_KEY, 0, server->key },
    { MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2" },
    { MHD_OPTION_END, 0, NULL },
  };
  struct MHD_OptionItem none[] = { { MHD_OPTION_END, 0, NULL } };
  guint flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC;

  /* The daemon closes its descriptor, also when it fails to start. */
  int descriptor = fcntl (g_socket_get_fd (server->socket), F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0)
    return fail (error, "%s", g_strerror (errno));
  server->daemon = MHD_start_daemon (
      flags | (server->certificate ? MHD_USE_TLS : 0), 0, NULL, NULL, on_request, server,
      MHD_OPTION_LISTEN_SOCKET, descriptor, MHD_OPTION_NOTIFY_COMPLETED, on_completed, server,
      MHD_OPTION_CONNECTION_LIMIT, (unsigned)SERVER_MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
      (unsigned)SERVER_IDLE_SECONDS, MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HEADERS_MAX_SIZE,
      MHD_OPTION_ARRAY, server->certificate ? tls : none, MHD_OPTION_END);
  if (server->daemon != NULL)
    return TRUE;
  return fail (error, server->certificate
                          ? "the TLS certificate and key must be a matching pair in PEM format"
                          : "the HTTP server did not start");
}

Server *
server_start (const ServerOptions *options, const ServerHandler *handler, const Server *previous,
              GError **error)
{
  g_autoptr (Server) server = g_new0 (Server, 1);
  server->address = g_strdup (options->address);
  server->certificate = g_strdup (options->certificate);
  server->key = g_strdup (options->key);
  server->handler = *handler;
  g_mutex_init (&server->lock);
  g_cond_init (&server->idle);

  gboolean same_address = previous != NULL && g_str_equal (previous->address, options->address);
  server->socket = same_address ? g_object_ref (previous->socket) : listen_at (options->address, error);
  if (server->socket == NULL || !describe_socket (server, error) || !start_daemon (server, error))
    {
      g_prefix_error (error, "cannot listen on %s: ", options->address);
      return NULL;
    }
  return g_steal_pointer (&server);
}

gboolean
server_has_options (const Server *server, const ServerOptions *options)
{
  return g_str_equal (server->address, options->address)
         && g_strcmp0 (server->certificate, options->certificate) == 0
         && g_strcmp0 (server->key, options->key) == 0;
}

gboolean
server_is_loopback (const Server *server)
{
  return server->loopback;
}

const char *
server_url (const Server *server)
{
  return server->url;
}

static void
wait_for_requests (Server *server)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&server->lock);
  gint64 deadline = g_get_monotonic_time () + DRAIN_SECONDS * G_TIME_SPAN_SECOND;
  while (server->requests > 0 && g_cond_wait_until (&server->idle, &server->lock, deadline))
    continue;
}

void
server_stop (Server *server)
{
  if (server->daemon != NULL)
    {
      /* Quiescing hands the descriptor back, and keeps the daemon from shutting a shared socket down. */
      MHD_socket descriptor = MHD_quiesce_daemon (server->daemon);
      wait_for_requests (server);
      MHD_stop_daemon (server->daemon);
      close (descriptor);
    }
  g_clear_object (&server->socket);
  g_mutex_clear (&server->lock);
  g_cond_clear (&server->idle);
  g_free (server->address);
  g_free (server->certificate);
  g_free (server->key);
  g_free (server->url);
  g_free (server);
}
