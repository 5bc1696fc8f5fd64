/* Answers chat commands in time. Each runs on a thread of its own; one that is not done within the deadline
 * is acknowledged, and its answer follows at the command's response URL. */
#pragma once

#include "adapters/http/server_request.h"
#include "adapters/service/setup.h"

typedef struct ChatDesk ChatDesk;

/* Commands stop early once @stopping is cancelled. */
ChatDesk *chat_desk_new (GCancellable *stopping);

/* Replies to a request for /chat/@name. */
void chat_desk_answer (ChatDesk *desk, Setup *setup, const char *name, ServerRequest *request);

/* Waits for the commands that were accepted. */
void chat_desk_free (ChatDesk *desk);
