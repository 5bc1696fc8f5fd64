#include "bot/commands/command.h"

static json_object *
backup_run (Bot *bot, json_object *args, GError **error)
{
  g_autofree char *path = g_canonicalize_filename (json_get_string (args, "file"), NULL);
  if (!store_backup (bot->store, path, error))
    return NULL;

  json_object *result = json_object_new_object ();
  json_put_string (result, "file", path);
  json_put_string (result, "state_dir", bot->config->state_dir);
  return result;
}

static const Param params[] = { { "file", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_LOCAL },
                                { 0 } };
const Command command_backup = { "backup", backup_run, params, COMMAND_LOCAL };
