/* Turns typed words into a command's arguments. */
#include "bot/commands/command.h"
#include "bot/util/error.h"

typedef struct
{
  const Param *param;
  char *name;
  gboolean given; /* of a flag */
  GStrv values;
} Option;

static void
option_free (gpointer data)
{
  Option *option = data;
  g_free (option->name);
  g_strfreev (option->values);
  g_free (option);
}

/* Moves the options out of *@argv and into @args. */
static gboolean
options_take (const Command *command, GStrv *argv, json_object *args, GError **error)
{
  g_autoptr (GPtrArray) options = g_ptr_array_new_with_free_func (option_free);
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_option_context_set_help_enabled (context, FALSE);
  for (const Param *param = command->params; param != NULL && param->name != NULL; param++)
    {
      if (param->flags & PARAM_POSITIONAL)
        continue;
      Option *option = g_new0 (Option, 1);
      *option = (Option){ param, g_strdelimit (g_strdup (param->name), "_", '-') };
      g_ptr_array_add (options, option);
      /* As file names, because GLib converts other strings from the locale's character set. */
      GOptionEntry entries[2] = { { option->name, .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                    .arg_data = &option->values } };
      if (param->type == PARAM_FLAG)
        entries[0] = (GOptionEntry){ option->name, .arg = G_OPTION_ARG_NONE, .arg_data = &option->given };
      g_option_context_add_main_entries (context, entries, NULL);
    }

  g_autoptr (GError) problem = NULL;
  if (!g_option_context_parse_strv (context, argv, &problem))
    return fail_with (error, ERROR_USAGE, "%s", problem->message);

  for (guint i = 0; i < options->len; i++)
    {
      const Option *option = options->pdata[i];
      if (option->given)
        json_put_bool (args, option->param->name, TRUE);
      else if (option->values != NULL)
        json_put_strings (args, option->param->name, option->values);
    }
  return TRUE;
}

json_object *
command_parse (const Command *command, char *const *words, Capabilities capabilities, GError **error)
{
  g_autoptr (GStrvBuilder) before = g_strv_builder_new ();
  g_strv_builder_add (before, "regbot");
  for (; *words != NULL && !g_str_equal (*words, "--"); words++)
    g_strv_builder_add (before, *words);
  g_auto (GStrv) argv = g_strv_builder_end (before);
  g_autoptr (json_object) args = json_object_new_object ();
  if (!options_take (command, &argv, args, error))
    return NULL;

  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();
  g_strv_builder_addv (all, (const char **)argv + 1);
  g_strv_builder_addv (all, (const char **)words + (*words != NULL));
  g_auto (GStrv) positionals = g_strv_builder_end (all);
  char **next = positionals;
  for (const Param *param = command->params; param != NULL && param->name != NULL && *next != NULL; param++)
    {
      if (!(param->flags & PARAM_POSITIONAL) || !param_is_offered (param, capabilities))
        continue;
      g_autofree char *rest = g_strjoinv (" ", next);
      if (param->flags & PARAM_MANY)
        json_put_strings (args, param->name, next);
      else
        json_put_string (args, param->name, param->flags & PARAM_REST ? rest : *next);
      next += param->flags & (PARAM_MANY | PARAM_REST) ? g_strv_length (next) : 1;
    }
  if (*next != NULL)
    return fail_null_with (error, ERROR_USAGE,
                           "'%s' is one word too many; put quotes around text with spaces", *next);
  return g_steal_pointer (&args);
}
