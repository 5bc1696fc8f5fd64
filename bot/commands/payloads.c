#include "bot/views/payloads.h"
#include "bot/commands/command.h"
#include "bot/facts/changes.h"

static json_object *
payloads_run (Bot *bot, json_object *args, GError **error)
{
  return payloads_view (bot, json_get_string (args, "release"), json_get_string (args, "stream"),
                        json_get_int (args, "limit"), error);
}

static const Param payloads_params[] = {
  { "release", PARAM_TEXT }, { "stream", PARAM_TEXT }, { "limit", PARAM_COUNT, .fallback = "50" }, { 0 }
};
const Command command_payloads = { "payloads", payloads_run, payloads_params };

static json_object *
changes_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (ChangeSet) set =
      changes_between (bot, json_get_string (args, "from"), json_get_string (args, "to"), error);
  if (set == NULL)
    return NULL;

  json_object *result = json_object_new_object ();
  json_put_string (result, "from", set->from->name);
  json_put_string (result, "to", set->to->name);
  json_object *changes = json_put_array (result, "changes");
  for (guint i = 0; i < set->changes->len; i++)
    json_append (changes, change_to_json (set->changes->pdata[i]));
  json_put (result, "gaps", gaps_to_json (set->gaps));
  return result;
}

static const Param changes_params[] = { { "from", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED },
                                        { "to", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED },
                                        { 0 } };
const Command command_changes = { "changes", changes_run, changes_params };
