#include "adapters/service/openapi.h"
#include "adapters/service/api.h"
#include "bot/util/resource.h"

static void
reference_put (json_object *object, const char *kind, const char *name)
{
  g_autofree char *reference = g_strdup_printf ("#/components/%s/%s", kind, name);
  json_put_string (object, "$ref", reference);
}

static json_object *
schema_make (const Param *param)
{
  static const char *const names[] = {
    [PARAM_TEXT] = "Text",         [PARAM_JOBS] = "Text", [PARAM_FLAG] = "Flag", [PARAM_COUNT] = "Count",
    [PARAM_DURATION] = "Duration", [PARAM_TIME] = "Time", [PARAM_BUG] = "Bug",   [PARAM_SUBJECT] = "Subject",
  };
  json_object *schema = json_object_new_object ();
  if (param->flags & PARAM_MANY)
    json_put_string (schema, "type", "array");
  reference_put (param->flags & PARAM_MANY ? json_put_object (schema, "items") : schema, "schemas",
                 names[param->type]);
  return schema;
}

static void
query_describe (json_object *operation, const Command *command)
{
  json_object *parameters = json_put_array (operation, "parameters");
  for (const Param *param = command->params; param != NULL && param->name != NULL; param++)
    {
      if (!param_is_offered (param, AS_VISITOR))
        continue;
      json_object *parameter = json_append_object (parameters);
      json_put_string (parameter, "name", param->name);
      json_put_string (parameter, "in", "query");
      json_put_bool (parameter, "required", (param->flags & PARAM_REQUIRED) != 0);
      json_put (parameter, "schema", schema_make (param));
    }
}

static void
body_describe (json_object *operation, const Command *command)
{
  json_object *content = json_put_object (json_put_object (operation, "requestBody"), "content");
  json_object *schema = json_put_object (json_put_object (content, "application/json"), "schema");
  json_put_string (schema, "type", "object");
  json_put_bool (schema, "additionalProperties", FALSE);
  json_object *properties = json_put_object (schema, "properties");
  g_autoptr (json_object) required = json_object_new_array ();
  for (const Param *param = command->params; param != NULL && param->name != NULL; param++)
    {
      if (!param_is_offered (param, AS_VISITOR))
        continue;
      json_put (properties, param->name, schema_make (param));
      if (param->flags & PARAM_REQUIRED)
        json_append_string (required, param->name);
    }
  if (json_length (required) > 0)
    json_put (schema, "required", g_steal_pointer (&required));
}

static json_object *
operation_add (json_object *path, const char *method, const Command *command)
{
  g_autoptr (json_object) help = command_help (command, AS_VISITOR);
  g_autofree char *id = g_strdelimit (g_strconcat (method, " ", command->name, NULL), " -", '_');
  g_autofree char *description = g_strdup_printf ("```\n%s```", json_get_string (help, "text"));
  json_object *operation = json_put_object (path, method);
  json_put_string (operation, "operationId", id);
  json_put_string (operation, "summary", json_get_string (help, "summary"));
  json_put_string (operation, "description", description);
  json_object *responses = json_put_object (operation, "responses");
  reference_put (json_put_object (responses, "200"), "responses", "Result");
  reference_put (json_put_object (responses, "default"), "responses", "Problem");
  if (command->flags & COMMAND_WRITES)
    json_put_array (json_append_object (json_put_array (operation, "security")), "token");
  return operation;
}

static void
command_describe (json_object *paths, const Command *command)
{
  g_autofree char *name = api_path (command);
  json_object *path = json_get (paths, name) ? json_get (paths, name) : json_put_object (paths, name);
  if (!(command->flags & COMMAND_WRITES))
    query_describe (operation_add (path, "get", command), command);
  if (json_get (path, "post") == NULL)
    body_describe (operation_add (path, "post", command), command);
}

json_object *
openapi_document (const Config *config, GError **error)
{
  json_object *document = json_parse (resource_get ("templates/api/openapi.json"), -1, error);
  if (document == NULL)
    return NULL;

  json_put_string (json_get (document, "info"), "version", REGBOT_VERSION);
  if (config->http.public_url != NULL)
    json_put_string (json_append_object (json_put_array (document, "servers")), "url",
                     config->http.public_url);
  for (const Command *const *command = command_table (); *command != NULL; command++)
    if (command_is_offered (*command, AS_VISITOR))
      command_describe (json_get (document, "paths"), *command);
  return document;
}
