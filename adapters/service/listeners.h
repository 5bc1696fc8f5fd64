/* The service's one or two HTTP servers. */
#pragma once

#include "adapters/http/server.h"
#include "adapters/service/service.h"

typedef struct
{
  Server *main;
  Server *chat; /* or NULL */
} Listeners;

/* Makes @listeners, which start out zeroed, what @setup asks for, and puts @setup in force. On failure
 * nothing changes. A server whose address and certificate stay the same keeps running. @listen replaces
 * http.listen, unless it is NULL. */
gboolean listeners_update (Listeners *listeners, Service *service, Setup *setup, const char *listen,
                           GError **error);

void listeners_stop (Listeners *listeners);
