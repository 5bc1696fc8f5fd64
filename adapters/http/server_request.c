#include "adapters/http/server_request.h"
#include "bot/util/error.h"
#include <netinet/in.h>

static const struct
{
  const char *name, *value;
} security_headers[] = {
  { "Content-Security-Policy", "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
                               "form-action 'self'; base-uri 'none'; frame-ancestors 'none'" },
  { "X-Content-Type-Options", "nosniff" },
  { "Referrer-Policy", "no-referrer" },
  { "Cache-Control", "no-store" },
};

static enum MHD_Result
add_query_value (void *query, enum MHD_ValueKind kind G_GNUC_UNUSED, const char *name, const char *value)
{
  g_hash_table_replace (query, g_utf8_make_valid (name, -1), g_utf8_make_valid (value ? value : "", -1));
  return MHD_YES;
}

static GInetAddress *
peer_of (struct MHD_Connection *connection)
{
  struct sockaddr *native =
      MHD_get_connection_info (connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
  g_autoptr (GSocketAddress) address =
      g_socket_address_new_from_native (native, sizeof (struct sockaddr_in6));
  return g_object_ref (g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (address)));
}

ServerRequest *
request_new (struct MHD_Connection *connection, const char *method, const char *path)
{
  ServerRequest *request = g_new0 (ServerRequest, 1);
  request->connection = connection;
  request->method = method;
  request->path = g_utf8_make_valid (path, -1);
  request->peer = peer_of (connection);
  request->body = g_string_new (NULL);
  request->query = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  MHD_get_connection_values (connection, MHD_GET_ARGUMENT_KIND, add_query_value, request->query);
  return request;
}

void
request_free (ServerRequest *request)
{
  g_clear_pointer (&request->response, MHD_destroy_response);
  g_clear_pointer (&request->upload, upload_free);
  g_string_free (request->body, TRUE);
  g_hash_table_unref (request->query);
  g_object_unref (request->peer);
  g_free (request->path);
  g_free (request->user);
  g_free (request);
}

const char *
request_header (const ServerRequest *request, const char *name)
{
  return MHD_lookup_connection_value (request->connection, MHD_HEADER_KIND, name);
}

const char *
request_credentials (const ServerRequest *request, const char *scheme)
{
  const char *header = request_header (request, MHD_HTTP_HEADER_AUTHORIZATION);
  gsize length = strlen (scheme);
  if (header == NULL || g_ascii_strncasecmp (header, scheme, length) != 0 || header[length] != ' ')
    return NULL;
  return header + length + strspn (header + length, " ");
}

static enum MHD_Result
append_query_value (void *values, enum MHD_ValueKind kind G_GNUC_UNUSED, const char *name, const char *value)
{
  json_object *earlier = json_get (values, name);
  json_append_string (earlier ? earlier : json_put_array (values, name), value ? value : "");
  return MHD_YES;
}

json_object *
request_query_values (const ServerRequest *request)
{
  json_object *values = json_object_new_object ();
  MHD_get_connection_values (request->connection, MHD_GET_ARGUMENT_KIND, append_query_value, values);
  return values;
}

gboolean
request_is (const ServerRequest *request, const char *method)
{
  return g_str_equal (g_str_equal (request->method, "HEAD") ? "GET" : request->method, method);
}

void
reply_bytes (ServerRequest *request, guint status, const char *content_type, const void *body, gsize size)
{
  g_return_if_fail (request->response == NULL);
  request->status = status;
  request->response = MHD_create_response_from_buffer (size, (void *)body, MHD_RESPMEM_MUST_COPY);
  reply_add_header (request, MHD_HTTP_HEADER_CONTENT_TYPE, content_type);
  for (gsize i = 0; i < G_N_ELEMENTS (security_headers); i++)
    reply_add_header (request, security_headers[i].name, security_headers[i].value);
}

void
reply_text (ServerRequest *request, guint status, const char *text)
{
  reply_bytes (request, status, "text/plain; charset=utf-8", text, strlen (text));
}

void
reply_json (ServerRequest *request, guint status, json_object *value)
{
  g_autofree char *text = g_strconcat (json_format (value), "\n", NULL);
  reply_bytes (request, status, "application/json", text, strlen (text));
}

void
reply_problem (ServerRequest *request, guint status, const char *format, ...)
{
  va_list values;
  va_start (values, format);
  g_autofree char *message = g_strdup_vprintf (format, values);
  va_end (values);

  g_autoptr (json_object) problem = json_object_new_object ();
  json_put_string (problem, "error", message);
  reply_json (request, status, problem);
}

static guint
status_of (const GError *error)
{
  if (error_is (error, ERROR_USAGE))
    return MHD_HTTP_BAD_REQUEST;
  if (error_is (error, ERROR_NOT_FOUND))
    return MHD_HTTP_NOT_FOUND;
  if (error_is (error, ERROR_DENIED))
    return MHD_HTTP_FORBIDDEN;
  if (error_is (error, ERROR_TOO_LARGE))
    return MHD_HTTP_CONTENT_TOO_LARGE;
  if (error_is (error, ERROR_TEMPORARY))
    return MHD_HTTP_SERVICE_UNAVAILABLE;
  return MHD_HTTP_INTERNAL_SERVER_ERROR;
}

void
reply_error (ServerRequest *request, const GError *error)
{
  guint status = status_of (error);
  if (status >= MHD_HTTP_INTERNAL_SERVER_ERROR)
    g_warning ("%s %s failed: %s", request->method, request->path, error->message);
  reply_problem (request, status, "%s", error->message);
}

void
reply_add_header (ServerRequest *request, const char *name, const char *value)
{
  MHD_add_response_header (request->response, name, value);
}

void
reply_wrong_method (ServerRequest *request, const char *allowed)
{
  reply_problem (request, MHD_HTTP_METHOD_NOT_ALLOWED, "this path takes only %s", allowed);
  reply_add_header (request, MHD_HTTP_HEADER_ALLOW, allowed);
}
