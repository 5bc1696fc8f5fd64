/* Which request goes where, who may make it and how large it may be. */
#pragma once

#include "adapters/http/server.h"
#include "adapters/service/service.h"

ServerHandler routes_all (Service *service);

/* For the listener that faces the internet: anything but /chat/ is not found. */
ServerHandler routes_chat_only (Service *service);
