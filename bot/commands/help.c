#include "bot/commands/command.h"

static json_object *
help_run (Bot *bot, json_object *args, GError **error)
{
  g_auto (GStrv) words = json_get_strings (args, "command");
  if (words[0] != NULL)
    {
      char *const *rest = NULL;
      const Command *command = command_find (words, bot->capabilities, &rest, error);
      return command ? command_help (command, bot->capabilities) : NULL;
    }

  json_object *help = json_object_new_object ();
  json_object *commands = json_put_array (help, "commands");
  for (const Command *const *command = command_table (); *command != NULL; command++)
    if (command_is_offered (*command, bot->capabilities))
      json_append (commands, command_help (*command, bot->capabilities));
  return help;
}

static const Param params[] = { { "command", PARAM_TEXT, PARAM_POSITIONAL | PARAM_MANY }, { 0 } };
const Command command_help_text = { "help", help_run, params, COMMAND_STANDALONE };
