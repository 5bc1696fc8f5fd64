/* Building a request, and one attempt at it. */
#include "adapters/http/transfer.h"
#include "bot/util/error.h"

#define MAX_CONNECT_SECONDS 20
#define MAX_REDIRECTS 5L
#define MAX_STREAM_SECONDS 3600
#define MAX_ERROR_BODY_BYTES ((gsize)1 << 20)

HttpRequest *
http_request_new (const char *method, const char *url, const char *label)
{
  HttpRequest *request = g_new0 (HttpRequest, 1);
  request->max_bytes = HTTP_DEFAULT_MAX_BYTES;
  request->attempts = g_str_equal (method, "GET") || g_str_equal (method, "HEAD") ? 0 : 1;
  request->response = g_string_new (NULL);
  request->transfer = g_new0 (HttpTransfer, 1);
  request->transfer->method = g_strdup (method);
  request->transfer->url = g_strdup (url);
  request->transfer->label = g_strdup (label);
  request->transfer->headers = curl_slist_append (NULL, "Expect:");
  return request;
}

void
http_request_free (HttpRequest *request)
{
  HttpTransfer *transfer = request->transfer;
  g_free (transfer->method);
  g_free (transfer->url);
  g_free (transfer->label);
  g_free (transfer->user);
  g_free (transfer->password);
  curl_slist_free_all (transfer->headers);
  if (transfer->body != NULL)
    g_string_free (transfer->body, TRUE);
  g_free (transfer);
  g_string_free (request->response, TRUE);
  g_clear_error (&request->error);
  g_free (request);
}

void
http_request_add_header (HttpRequest *request, const char *name, const char *value)
{
  g_autofree char *line = g_strdup_printf ("%s: %s", name, value);
  request->transfer->has_bad_header |= strpbrk (line, "\r\n") != NULL;
  request->transfer->headers = curl_slist_append (request->transfer->headers, line);
}

void
http_request_set_bearer (HttpRequest *request, const char *token)
{
  g_autofree char *value = g_strconcat ("Bearer ", token, NULL);
  http_request_add_header (request, "Authorization", value);
}

void
http_request_set_login (HttpRequest *request, const char *user, const char *password)
{
  request->transfer->user = g_strdup (user);
  request->transfer->password = g_strdup (password);
}

void
http_request_set_body (HttpRequest *request, const char *content_type, const char *body, gssize length)
{
  http_request_add_header (request, "Content-Type", content_type);
  request->transfer->body = g_string_new_len (body, length);
}

void
http_url_add_query (GString *url, const char *name, const char *value)
{
  g_string_append_printf (url, "%c%s=", strchr (url->str, '?') != NULL ? '&' : '?', name);
  g_string_append_uri_escaped (url, value, ",:", FALSE);
}

static gboolean
is_success (long status)
{
  return status >= 200 && status < 300;
}

static gboolean
take_body (HttpRequest *request, const char *data, gsize length)
{
  HttpTransfer *transfer = request->transfer;
  transfer->received += length;
  if (transfer->received > request->max_bytes)
    {
      g_autofree char *limit = g_format_size_full (request->max_bytes, G_FORMAT_SIZE_IEC_UNITS);
      return fail_with (&request->error, ERROR_TOO_LARGE, "the answer is larger than %s", limit);
    }
  if (request->sink == NULL)
    {
      g_string_append_len (request->response, data, length);
      return TRUE;
    }

  transfer->sink_was_fed = TRUE;
  if (request->sink (data, length, request->user_data, &request->error))
    return TRUE;
  transfer->sink_has_enough = request->error == NULL;
  return FALSE;
}

static size_t
on_body (char *data, size_t size, size_t count, void *user_data)
{
  HttpRequest *request = user_data;
  gsize length = size * count;
  curl_easy_getinfo (request->transfer->handle, CURLINFO_RESPONSE_CODE, &request->status);
  if (is_success (request->status))
    return take_body (request, data, length) ? length : CURL_WRITEFUNC_ERROR;

  g_string_append_len (request->response, data, length);
  return request->response->len <= MAX_ERROR_BODY_BYTES ? length : CURL_WRITEFUNC_ERROR;
}

static void
set_network_options (CURL *handle, const NetworkConfig *network)
{
  curl_easy_setopt (handle, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt (handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt (handle, CURLOPT_USERAGENT, "regbot/" REGBOT_VERSION);
  curl_easy_setopt (handle, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt (handle, CURLOPT_PROXY, network->proxy);
  curl_easy_setopt (handle, CURLOPT_NOPROXY, network->no_proxy);
  if (network->ca_file != NULL)
    {
      curl_easy_setopt (handle, CURLOPT_CAINFO, network->ca_file);
      curl_easy_setopt (handle, CURLOPT_PROXY_CAINFO, network->ca_file);
    }
}

static void
set_timeouts (CURL *handle, const HttpRequest *request, const NetworkConfig *network)
{
  long silence = request->timeout > 0 ? request->timeout : network->timeout;
  gboolean may_run_long = request->sink != NULL && request->timeout == 0;
  curl_easy_setopt (handle, CURLOPT_TIMEOUT, may_run_long ? MAX (silence, MAX_STREAM_SECONDS) : silence);
  curl_easy_setopt (handle, CURLOPT_CONNECTTIMEOUT, MIN (silence, MAX_CONNECT_SECONDS));
  curl_easy_setopt (handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt (handle, CURLOPT_LOW_SPEED_TIME, silence);
}

static void
allow_redirects (CURL *handle, const char *url)
{
  gboolean is_plain = g_strcmp0 (g_uri_peek_scheme (url), "http") == 0;
  curl_easy_setopt (handle, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt (handle, CURLOPT_MAXREDIRS, MAX_REDIRECTS);
  curl_easy_setopt (handle, CURLOPT_REDIR_PROTOCOLS_STR, is_plain ? "http,https" : "https");
}

static void
set_message (CURL *handle, const HttpTransfer *transfer)
{
  curl_easy_setopt (handle, CURLOPT_URL, transfer->url);
  curl_easy_setopt (handle, CURLOPT_CUSTOMREQUEST, transfer->method);
  curl_easy_setopt (handle, CURLOPT_NOBODY, (long)g_str_equal (transfer->method, "HEAD"));
  curl_easy_setopt (handle, CURLOPT_HTTPHEADER, transfer->headers);
  curl_easy_setopt (handle, CURLOPT_USERNAME, transfer->user);
  curl_easy_setopt (handle, CURLOPT_PASSWORD, transfer->password);
  if (transfer->body == NULL)
    return;

  curl_easy_setopt (handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)transfer->body->len);
  curl_easy_setopt (handle, CURLOPT_POSTFIELDS, transfer->body->str);
  /* When a reused connection closes without an answer, libcurl sends the request again on its own.
   * For a write that would be a second write. */
  curl_easy_setopt (handle, CURLOPT_FRESH_CONNECT, 1L);
}

static void
forget_last_attempt (HttpRequest *request)
{
  HttpTransfer *transfer = request->transfer;
  if (transfer->sink_was_fed && request->rewind != NULL)
    request->rewind (request->user_data);
  transfer->sink_was_fed = transfer->sink_has_enough = FALSE;
  transfer->received = 0;
  g_string_truncate (request->response, 0);
  g_clear_error (&request->error);
  request->status = 0;
  request->retry_after = 0;
}

gboolean
http_attempt_begin (HttpRequest *request, const NetworkConfig *network)
{
  HttpTransfer *transfer = request->transfer;
  forget_last_attempt (request);
  transfer->attempts_made++;
  if (transfer->has_bad_header)
    return fail (&request->error, "%s: a token or header holds a line break", transfer->label);

  CURL *handle = transfer->handle = curl_easy_init ();
  set_network_options (handle, network);
  set_timeouts (handle, request, network);
  set_message (handle, transfer);
  if (request->follows_redirects)
    allow_redirects (handle, transfer->url);
  curl_easy_setopt (handle, CURLOPT_PRIVATE, request);
  curl_easy_setopt (handle, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt (handle, CURLOPT_WRITEDATA, request);
  return TRUE;
}

static GError *
error_from_status (long status)
{
  ErrorCode code = ERROR_FAILED;
  if (status == 404 || status == 410)
    code = ERROR_NOT_FOUND;
  else if (status == 401 || status == 403)
    code = ERROR_DENIED;
  else if (status == 408 || status == 429 || status >= 500)
    code = ERROR_TEMPORARY;
  const char *advice =
      status / 100 == 3 ? "; redirects are not followed, so configure the final address" : "";
  return g_error_new (REGBOT_ERROR, code, "the server answered HTTP %ld%s", status, advice);
}

/* libcurl's detailed messages can quote a proxy's password, so only its fixed ones are used. */
static GError *
error_from_result (CURLcode result)
{
  const char *cause = curl_easy_strerror (result);
  switch (result)
    {
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return g_error_new (REGBOT_ERROR, ERROR_FAILED, "%s; check network.ca_file", cause);
    case CURLE_COULDNT_RESOLVE_PROXY:
      return g_error_new (REGBOT_ERROR, ERROR_TEMPORARY, "%s; check network.proxy", cause);
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_URL_MALFORMAT:
      return g_error_new (REGBOT_ERROR, ERROR_FAILED, "%s; use an http:// or https:// address", cause);
    case CURLE_TOO_MANY_REDIRECTS:
      return g_error_new (REGBOT_ERROR, ERROR_FAILED, "more than %ld redirects", MAX_REDIRECTS);
    case CURLE_ABORTED_BY_CALLBACK:
      return g_error_new_literal (REGBOT_ERROR, ERROR_TEMPORARY, "cancelled, since regbot is stopping");
    default:
      return g_error_new_literal (REGBOT_ERROR, ERROR_TEMPORARY, cause);
    }
}

void
http_attempt_end (HttpRequest *request, CURLcode result)
{
  HttpTransfer *transfer = request->transfer;
  long bytes_sent = 0;
  curl_off_t retry_after = 0;
  curl_easy_getinfo (transfer->handle, CURLINFO_RESPONSE_CODE, &request->status);
  curl_easy_getinfo (transfer->handle, CURLINFO_REQUEST_SIZE, &bytes_sent);
  curl_easy_getinfo (transfer->handle, CURLINFO_RETRY_AFTER, &retry_after);
  g_clear_pointer (&transfer->handle, curl_easy_cleanup);
  request->maybe_sent |= bytes_sent > 0;
  request->retry_after = MAX (retry_after, 0);
  if (request->status == HTTP_TOO_MANY_REQUESTS && request->retry_after == 0)
    request->retry_after = request->default_retry_after;

  /* The status is still the redirect's when the place that it names cannot be reached. */
  gboolean failed_to_follow = request->follows_redirects && request->status / 100 == 3 && result != CURLE_OK;
  if (request->error == NULL && failed_to_follow && result == CURLE_UNSUPPORTED_PROTOCOL)
    (void)fail (&request->error, "it redirects to an address that is not https");
  else if (request->error == NULL && request->status != 0 && !is_success (request->status)
           && !failed_to_follow)
    request->error = error_from_status (request->status);
  else if (request->error == NULL && result != CURLE_OK && !transfer->sink_has_enough)
    request->error = error_from_result (result);
  g_prefix_error (&request->error, "%s: ", transfer->label);
}
