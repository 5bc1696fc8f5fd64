#include "bot/commands/command.h"
#include "bot/util/error.h"
#include "bot/util/resource.h"

static json_object *
init_run (Bot *bot, G_GNUC_UNUSED json_object *args, GError **error)
{
  if (g_file_test (bot->config_path, G_FILE_TEST_EXISTS))
    return fail_null (error, "%s exists already, and was left as it is; -c names another file",
                      bot->config_path);
  if (!g_file_set_contents (bot->config_path, resource_get ("templates/defaults/regbot.yaml"), -1, error))
    return NULL;

  json_object *result = json_object_new_object ();
  json_put_string (result, "file", bot->config_path);
  return result;
}

const Command command_init = { "init", init_run, NULL, COMMAND_LOCAL | COMMAND_STANDALONE };
