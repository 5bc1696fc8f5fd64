#include "adapters/service/api.h"
#include "adapters/service/openapi.h"
#include "bot/util/error.h"

#define OPENAPI_PATH API_PREFIX "openapi.json"

char *
api_path (const Command *command)
{
  return g_strdelimit (g_strconcat (API_PREFIX, command->name, NULL), " ", '/');
}

const Command *
api_command (const char *path)
{
  for (const Command *const *command = command_table (); *command != NULL; command++)
    {
      g_autofree char *its_path = api_path (*command);
      if (g_str_equal (its_path, path) && command_is_offered (*command, AS_VISITOR))
        return *command;
    }
  return NULL;
}

static json_object *
arguments_read (const ServerRequest *request, GError **error)
{
  g_autoptr (json_object) args = request_query_values (request);
  if (request->body->len == 0)
    return g_steal_pointer (&args);

  g_autoptr (GError) problem = NULL;
  g_autoptr (json_object) body = json_parse (request->body->str, request->body->len, &problem);
  if (!json_object_is_type (body, json_type_object))
    return fail_null_with (error, ERROR_USAGE, "the body must be a JSON object%s%s", problem ? ": " : "",
                           problem ? problem->message : "");
  json_merge (args, body);
  return g_steal_pointer (&args);
}

static json_object *
result_make (Bot *bot, const ServerRequest *request, GError **error)
{
  if (g_str_equal (request->path, OPENAPI_PATH))
    return openapi_document (bot->config, error);
  const Command *command = api_command (request->path);
  if (command == NULL)
    return fail_null_with (error, ERROR_NOT_FOUND, "there is no such command; " OPENAPI_PATH " lists them");

  g_autoptr (json_object) args = arguments_read (request, error);
  json_object *result = args ? command_run (command, bot, args, error) : NULL;
  if (result != NULL && (command->flags & COMMAND_WRITES))
    g_message ("%s ran '%s': done", bot->actor, command->name);
  return result;
}

void
api_answer (Bot *bot, ServerRequest *request)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (json_object) result = result_make (bot, request, &error);
  if (result != NULL)
    reply_json (request, MHD_HTTP_OK, result);
  else
    reply_error (request, error);
}
