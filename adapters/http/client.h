/* HTTP requests through libcurl, one at a time or many in parallel.
 *
 * Only http and https are spoken. Redirects are followed only on request, and then without the login or
 * bearer token if the scheme, host or port changes.
 * Errors start with the request's label and never hold its URL, which may carry a key.
 * A client belongs to one thread and keeps its connections between requests.
 * Requests and pauses end as soon as the thread's g_cancellable_get_current () is cancelled. */
#pragma once

#include "bot/config/network.h"

#define HTTP_DEFAULT_MAX_BYTES ((guint64)64 << 20)
#define HTTP_UNAUTHORIZED 401
#define HTTP_TOO_MANY_REQUESTS 429

typedef struct HttpClient HttpClient;
typedef struct HttpRequest HttpRequest;

/* Takes the next piece of a 2xx body. FALSE with @error set fails the request. FALSE without it means
 * "enough": the request succeeds and the rest is not downloaded. */
typedef gboolean (*HttpSink) (const char *data, gsize length, gpointer user_data, GError **error);

/* Called once, after the last attempt. It may queue more requests. The client frees @request afterwards. */
typedef void (*HttpDone) (HttpRequest *request, gpointer user_data);

struct HttpRequest
{
  /* Options, to set before sending. */
  guint64 max_bytes; /* of the decoded body; more is ERROR_TOO_LARGE */
  gint64 timeout;    /* for one attempt. 0 means network.timeout, which with a sink limits only silence. */
  int attempts;      /* 0 means network.attempts. It starts as 1 for methods other than GET and HEAD. */
  HttpSink sink;     /* NULL collects the body in @response */
  void (*rewind) (gpointer user_data); /* empties the sink; without it a half-read body is not tried again */
  gpointer user_data;
  gboolean follows_redirects; /* never from https to http. Not for a request with a key in another header. */
  gint64 default_retry_after; /* the seconds that a 429 without Retry-After stands for */

  /* The outcome. */
  long status;         /* 0 when no answer came */
  GString *response;   /* the body; with a sink, only that of an answer other than 2xx */
  gint64 retry_after;  /* seconds that the server asked to be left alone, or 0 */
  gboolean maybe_sent; /* FALSE when no attempt reached the server */
  GError *error; /* NULL after a whole 2xx answer. 404 and 410 are ERROR_NOT_FOUND; 401 and 403 ERROR_DENIED;
                  * 408, 429, 5xx and network faults ERROR_TEMPORARY. */

  struct HttpTransfer *transfer; /* private */
};

/* @label names the request for people, such as "listing of job e2e-aws". */
HttpRequest *http_request_new (const char *method, const char *url, const char *label);
void http_request_free (HttpRequest *request);

/* A line break in @value fails the request when it is sent. */
void http_request_add_header (HttpRequest *request, const char *name, const char *value);
void http_request_set_bearer (HttpRequest *request, const char *token);
void http_request_set_login (HttpRequest *request, const char *user, const char *password);

/* Copies @body; @length may be -1. */
void http_request_set_body (HttpRequest *request, const char *content_type, const char *body, gssize length);

/* Adds `?name=value` or `&name=value`, escaped. */
void http_url_add_query (GString *url, const char *name, const char *value);

/* @network must outlast the client. */
HttpClient *http_client_new (const NetworkConfig *network);
void http_client_free (HttpClient *client);

/* Sends @request, which stays the caller's, and waits. Temporary faults are tried again after a pause that
 * doubles, or as long as Retry-After asks, up to a minute. Not for use inside a sink or an HttpDone. */
gboolean http_client_send (HttpClient *client, HttpRequest *request, GError **error);

/* Takes over @request. Nothing is sent before http_client_run (). */
void http_client_queue (HttpClient *client, HttpRequest *request, HttpDone done);

/* Sends the queued requests, network.parallel at a time, until none is left. Callbacks run on this thread. */
void http_client_run (HttpClient *client);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HttpRequest, http_request_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HttpClient, http_client_free)
