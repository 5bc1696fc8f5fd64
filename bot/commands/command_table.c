/* Lists, finds and describes commands. The build collects every `const Command` into command_list.h. */
#include "bot/commands/command.h"
#include "bot/util/error.h"
#include "bot/util/resource.h"
#include "bot/util/text.h"

#define COMMAND(symbol) extern const Command symbol;
#include "command_list.h"
#undef COMMAND

const Command *const *
command_table (void)
{
#define COMMAND(symbol) &(symbol),
  static const Command *const commands[] = {
#include "command_list.h"
    NULL
  };
  return commands;
}

gboolean
command_is_offered (const Command *command, Capabilities capabilities)
{
  return (capabilities & CAN_READ_FILES) || !(command->flags & COMMAND_LOCAL);
}

gboolean
param_is_offered (const Param *param, Capabilities capabilities)
{
  return (capabilities & CAN_READ_FILES) || !(param->flags & PARAM_LOCAL);
}

static const Command *
command_named (const char *name, Capabilities capabilities)
{
  for (const Command *const *command = command_table (); *command != NULL; command++)
    if (g_ascii_strcasecmp ((*command)->name, name) == 0 && command_is_offered (*command, capabilities))
      return *command;
  return NULL;
}

static const Command *
refuse_unknown (const char *word, const char *two_words, Capabilities capabilities, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  g_autoptr (GString) family = g_string_new (NULL);
  g_autofree char *prefix = g_strconcat (word, " ", NULL);
  for (const Command *const *command = command_table (); *command != NULL; command++)
    {
      if (!command_is_offered (*command, capabilities))
        continue;
      g_ptr_array_add (names, (char *)(*command)->name);
      if (g_str_has_prefix ((*command)->name, prefix))
        g_string_append_printf (family, "%s'%s'", family->len > 0 ? ", " : "", (*command)->name);
    }
  if (family->len > 0)
    return fail_null_with (error, ERROR_USAGE, "'%s' needs a second word: %s", word, family->str);
  if (command_named (word, AS_OPERATOR) != NULL)
    return fail_null_with (error, ERROR_USAGE, "'%s' works only on the terminal", word);

  const char *nearest = text_nearest (word, (const char *const *)names->pdata);
  if (nearest == NULL)
    nearest = text_nearest (two_words, (const char *const *)names->pdata);
  if (nearest != NULL)
    return fail_null_with (error, ERROR_USAGE, "there is no command '%s'; did you mean '%s'?", word, nearest);
  return fail_null_with (error, ERROR_USAGE, "there is no command '%s'; 'help' lists them", word);
}

const Command *
command_find (char *const *words, Capabilities capabilities, char *const **out_rest, GError **error)
{
  if (words[0] == NULL)
    return fail_null_with (error, ERROR_USAGE, "name a command; 'help' lists them");

  g_autofree char *two_words = g_strjoin (" ", words[0], words[1], NULL);
  const Command *command = words[1] ? command_named (two_words, capabilities) : NULL;
  *out_rest = words + (command ? 2 : 1);
  if (command == NULL)
    command = command_named (words[0], capabilities);
  return command ? command : refuse_unknown (words[0], two_words, capabilities, error);
}

json_object *
command_call (const char *name, Bot *bot, json_object *args, GError **error)
{
  const Command *command = command_named (name, bot->capabilities);
  if (command == NULL)
    return fail_null_with (error, ERROR_NOT_FOUND, "there is no command '%s'", name);
  return command_run (command, bot, args, error);
}

char *
command_template (const Command *command, const char *folder)
{
  return g_strdelimit (g_strconcat (folder, "/", command->name, NULL), " ", '-');
}

static void
usage_append (GString *usage, const Param *param)
{
  static const char *const placeholders[] = {
    [PARAM_COUNT] = "N", [PARAM_DURATION] = "DURATION", [PARAM_TIME] = "TIME", [PARAM_SUBJECT] = "BUG|CLUSTER"
  };
  g_autofree char *capitals = g_ascii_strup (param->name, -1);
  g_autofree char *option = g_strdelimit (g_strdup (param->name), "_", '-');
  g_string_append (usage, param->flags & PARAM_REQUIRED ? " " : " [");
  if (param->flags & PARAM_POSITIONAL)
    g_string_append (usage, param->type == PARAM_SUBJECT ? placeholders[PARAM_SUBJECT] : capitals);
  else if (param->type == PARAM_FLAG)
    g_string_append_printf (usage, "--%s", option);
  else
    g_string_append_printf (usage, "--%s %s", option,
                            placeholders[param->type] ? placeholders[param->type] : capitals);
  g_string_append (usage, param->flags & (PARAM_MANY | PARAM_REST) ? "..." : "");
  g_string_append (usage, param->flags & PARAM_REQUIRED ? "" : "]");
}

json_object *
command_help (const Command *command, Capabilities capabilities)
{
  g_autoptr (GString) usage = g_string_new (command->name);
  for (const Param *param = command->params; param != NULL && param->name != NULL; param++)
    if (param_is_offered (param, capabilities))
      usage_append (usage, param);

  g_autofree char *name = command_template (command, "templates/help");
  g_autofree char *path = g_strconcat (name, ".txt", NULL);
  const char *text = resource_get (path) ? resource_get (path) : "";
  g_autofree char *summary = g_strndup (text, strcspn (text, "\n"));
  text += strlen (summary);

  json_object *help = json_object_new_object ();
  json_put_string (help, "name", command->name);
  json_put_string (help, "usage", usage->str);
  json_put_string (help, "summary", summary);
  json_put_string (help, "text", text + strspn (text, "\n"));
  json_put_bool (help, "writes", command->flags & COMMAND_WRITES);
  return help;
}
