/* The private side of a request: one attempt at it as a libcurl handle. Shared by request.c and client.c. */
#pragma once

#include "adapters/http/client.h"

#include <curl/curl.h>

typedef struct HttpTransfer
{
  char *method, *url, *label, *user, *password;
  struct curl_slist *headers;
  gboolean has_bad_header;
  GString *body; /* NULL for none */
  HttpDone done; /* NULL when the caller owns the request */

  CURL *handle;
  int attempts_made;
  gint64 not_before; /* monotonic microseconds */
  guint64 received;
  gboolean sink_was_fed, sink_has_enough;
} HttpTransfer;

/* Clears the last outcome and makes request->transfer->handle, or sets request->error. */
gboolean http_attempt_begin (HttpRequest *request, const NetworkConfig *network);

/* Turns @result into the request's outcome and frees the handle. */
void http_attempt_end (HttpRequest *request, CURLcode result);
