/* One request to the server, and the reply to it. */
#pragma once

#include "adapters/http/server_upload.h"
#include "bot/util/json.h"
#include <gio/gio.h>
#include <microhttpd.h>

typedef struct
{
  const char *method;
  char *path;        /* decoded, valid UTF-8 */
  GHashTable *query; /* the same; of a repeated name, the last value */
  GInetAddress *peer;
  gboolean on_loopback; /* whether the listener is */

  /* Set by the handler's admit (). */
  gsize body_limit;
  gboolean wants_upload; /* a multipart form whose files go to disk */
  char *user;            /* who logged in, or NULL; freed with the request */
  gboolean may_write;    /* whether that user has write access */

  GString *body;  /* empty with an upload */
  Upload *upload; /* NULL unless wanted */

  guint status; /* 0 until there is a reply */
  struct MHD_Response *response;
  struct MHD_Connection *connection;
} ServerRequest;

ServerRequest *request_new (struct MHD_Connection *connection, const char *method, const char *path);
void request_free (ServerRequest *request);

/* @name in any letter case. Borrowed; NULL when absent. */
const char *request_header (const ServerRequest *request, const char *name);

/* What follows "@scheme " in the Authorization header, or NULL. */
const char *request_credentials (const ServerRequest *request, const char *scheme);

/* The query as an object with an array of values for each name. The caller owns it. */
json_object *request_query_values (const ServerRequest *request);

/* HEAD counts as GET. */
gboolean request_is (const ServerRequest *request, const char *method);

/* Each reply carries the security headers. A request gets one. */
void reply_bytes (ServerRequest *request, guint status, const char *content_type, const void *body,
                  gsize size);
void reply_text (ServerRequest *request, guint status, const char *text);
void reply_json (ServerRequest *request, guint status, json_object *value);

/* {"error": MESSAGE} */
void reply_problem (ServerRequest *request, guint status, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* The same, with the status that the error's code stands for. */
void reply_error (ServerRequest *request, const GError *error);

/* @allowed lists methods, as in the Allow header. */
void reply_wrong_method (ServerRequest *request, const char *allowed);

/* Adds to the reply that was just made. */
void reply_add_header (ServerRequest *request, const char *name, const char *value);
