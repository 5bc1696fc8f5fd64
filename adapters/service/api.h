/* The command table over HTTP: `rule add` is /api/v1/rule/add. Arguments come in the query, or in a POST's
 * body as a JSON object. The answer is what --json prints. */
#pragma once

#include "adapters/http/server_request.h"
#include "bot/commands/command.h"

#define API_PREFIX "/api/v1/"

/* The caller frees it. */
char *api_path (const Command *command);

/* The command at @path, or NULL. */
const Command *api_command (const char *path);

void api_answer (Bot *bot, ServerRequest *request);
