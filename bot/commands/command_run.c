/* Checks and converts a command's arguments, wherever they came from, and runs it. */
#include "bot/collect/git_facts.h"
#include "bot/commands/command.h"
#include "bot/model/bug_reference.h"
#include "bot/ports/store_runs.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"
#include "bot/views/restricted.h"

static gboolean
number_read (const Param *param, Bot *bot, const char *text, gint64 *out_number, GError **error)
{
  switch (param->type)
    {
    case PARAM_COUNT:
      return g_ascii_string_to_signed (text, 10, 0, G_MAXINT32, out_number, NULL)
             || fail_with (error, ERROR_USAGE, "'%s' is not a whole number", text);
    case PARAM_DURATION:
      return duration_parse (text, out_number, error);
    case PARAM_TIME:
      return time_parse (text, out_number, error);
    default:
      return restricted_read_bug (bot, text, out_number, error);
    }
}

static json_object *
jobs_read (Bot *bot, const char *text, GError **error)
{
  if (strpbrk (text, "*?[") != NULL)
    return json_object_new_string (text);
  g_autoptr (GPtrArray) runs = store_runs_list (bot->store, &(RunFilter){ .job = text, .limit = 1 }, error);
  if (runs == NULL)
    return NULL;
  g_autofree char *glob = g_strconcat ("*", text, "*", NULL);
  return json_object_new_string (runs->len > 0 ? text : glob);
}

static json_object *
value_convert (const Param *param, Bot *bot, json_object *value, GError **error)
{
  if (value == NULL || json_object_is_type (value, json_type_object)
      || json_object_is_type (value, json_type_array))
    return fail_null_with (error, ERROR_USAGE, "%s must be a text or a number", param->name);

  g_autofree char *text = g_utf8_make_valid (json_object_get_string (value), -1);
  if (param->type == PARAM_FLAG)
    {
      gboolean on = g_strv_contains ((const char *const[]){ "true", "1", "on", "", NULL }, text);
      if (!on && !g_strv_contains ((const char *const[]){ "false", "0", "off", NULL }, text))
        return fail_null_with (error, ERROR_USAGE, "%s: '%s' is neither true nor false", param->name, text);
      return json_object_new_boolean (on);
    }
  if (param->type == PARAM_JOBS)
    return jobs_read (bot, text, error);
  if (param->type == PARAM_TEXT
      || (param->type == PARAM_SUBJECT && g_ascii_isalpha (*text) && bug_reference_parse (text) == 0))
    return json_object_new_string (text);

  gint64 number = 0;
  return number_read (param, bot, text, &number, error) ? json_object_new_int64 (number) : NULL;
}

static gboolean
param_check (const Param *param, Bot *bot, json_object *given, json_object *checked, GError **error)
{
  g_autoptr (json_object) values =
      json_object_is_type (given, json_type_array) ? json_object_get (given) : json_object_new_array ();
  if (given != NULL && given != values)
    json_append (values, json_object_get (given));
  if (given == NULL && param->fallback != NULL)
    json_append_string (values, param->fallback);

  if (given != NULL && !param_is_offered (param, bot->capabilities))
    return fail_with (error, ERROR_USAGE, "%s names a file, so it works only on the terminal", param->name);
  if (json_length (values) == 0)
    return !(param->flags & PARAM_REQUIRED) || fail_with (error, ERROR_USAGE, "%s is missing", param->name);
  if (json_length (values) > 1 && !(param->flags & PARAM_MANY))
    return fail_with (error, ERROR_USAGE, "%s is given more than once", param->name);

  json_object *many = param->flags & PARAM_MANY ? json_put_array (checked, param->name) : NULL;
  JSON_FOREACH (value, values)
    {
      json_object *converted = value_convert (param, bot, value, error);
      if (converted == NULL)
        return FALSE;
      if (many != NULL)
        json_append (many, converted);
      else
        json_put (checked, param->name, converted);
    }
  return TRUE;
}

static gboolean
names_check (const Command *command, json_object *args, GError **error)
{
  if (!json_object_is_type (args, json_type_object))
    return fail_with (error, ERROR_USAGE, "the arguments must be a JSON object");

  json_object_object_foreach (args, key, value)
    {
      const Param *param = command->params;
      while (param != NULL && param->name != NULL && !g_str_equal (param->name, key))
        param++;
      if (value != NULL && (param == NULL || param->name == NULL))
        return fail_with (error, ERROR_USAGE, "'%s' takes no '%s'", command->name, key);
    }
  return TRUE;
}

typedef struct
{
  const Command *command;
  json_object *args;
} CheckedCall;

static gpointer
call_run (Bot *bot, gconstpointer data, GError **error)
{
  const CheckedCall *call = data;
  return call->command->run (bot, call->args, error);
}

json_object *
command_run (const Command *command, Bot *bot, json_object *args, GError **error)
{
  if (!command_is_offered (command, bot->capabilities))
    return fail_null_with (error, ERROR_USAGE, "'%s' works only on the terminal", command->name);
  if (args != NULL && !names_check (command, args, error))
    return NULL;

  g_autoptr (json_object) checked = json_object_new_object ();
  for (const Param *param = command->params; param != NULL && param->name != NULL; param++)
    if (!param_check (param, bot, json_get (args, param->name), checked, error))
      return NULL;
  /* A command that writes cannot be repeated, so it gets what it needs from git by itself. */
  CheckedCall call = { command, checked };
  if (command->flags & COMMAND_WRITES)
    return restricted_filter (bot, call_run (bot, &call, error));
  return restricted_filter (bot, with_git_facts (bot, call_run, &call, json_discard, error));
}

Subject
args_get_subject (json_object *args, const char *key)
{
  const char *cluster = json_get_string (args, key);
  return (Subject){ cluster ? 0 : json_get_int (args, key), cluster };
}
