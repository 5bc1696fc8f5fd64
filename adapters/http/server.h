/* An HTTP server on libmicrohttpd, with a thread for each connection so that a slow request delays no other.
 */
#pragma once

#include "adapters/http/server_request.h"

#define SERVER_MAX_CONNECTIONS 256
#define SERVER_IDLE_SECONDS 30

typedef struct Server Server;

typedef struct
{
  /* Called once the headers are in, before any of the body is read. It either replies, which refuses the
   * request, or sets the request's body_limit and wants_upload. */
  void (*admit) (ServerRequest *request, gpointer data);
  /* Called once the body is in. It must reply. */
  void (*answer) (ServerRequest *request, gpointer data);
  gpointer data;
} ServerHandler;

typedef struct
{
  const char *address;     /* HOST:PORT or [IPV6]:PORT; port 0 takes a free one */
  const char *certificate; /* PEM text, or NULL for plain HTTP */
  const char *key;
} ServerOptions;

/* When @previous has the same address, the new server shares its socket, so that a certificate can be
 * replaced without refusing anybody. @previous may be NULL. */
Server *server_start (const ServerOptions *options, const ServerHandler *handler, const Server *previous,
                      GError **error);

gboolean server_has_options (const Server *server, const ServerOptions *options);
gboolean server_is_loopback (const Server *server);

/* Such as http://127.0.0.1:8080, with the port that was bound. Borrowed. */
const char *server_url (const Server *server);

/* Stops accepting, gives requests in progress a few seconds to finish, and closes the connections. */
void server_stop (Server *server);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Server, server_stop)
