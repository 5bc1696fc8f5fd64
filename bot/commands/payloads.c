#include "bot/commands/command.h"
#include "bot/facts/changes.h"
#include "bot/ports/store_payloads.h"

static json_object *
payload_facts (Bot *bot, const Payload *payload, GError **error)
{
  g_autoptr (json_object) counts = store_payload_run_counts (bot->store, payload->name, bot->now, error);
  if (counts == NULL)
    return NULL;

  json_object *facts = json_object_new_object ();
  json_put_string (facts, "name", payload->name);
  json_put_string (facts, "stream", payload->stream);
  json_put_string (facts, "release", *payload->release != '\0' ? payload->release : NULL);
  json_put_time (facts, "created", payload->created);
  json_put_string (facts, "phase", payload->phase);
  json_put_string (facts, "promoted_from", payload->promoted_from);
  json_put_string (facts, "source", payload->source);
  json_put_string (facts, "url", payload->url);
  json_put_bool (facts, "complete", payload->complete);
  json_merge (facts, json_at (counts, 0));
  return facts;
}

static json_object *
payloads_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (GPtrArray) payloads =
      store_payloads_list (bot->store, json_get_string (args, "release"), bot->now, error);
  if (payloads == NULL)
    return NULL;

  const char *stream = json_get_string (args, "stream");
  gsize limit = json_get_int (args, "limit") > 0 ? (gsize)json_get_int (args, "limit") : payloads->len;
  g_autoptr (json_object) list = json_object_new_array ();
  for (guint i = payloads->len; i-- > 0 && json_length (list) < limit;)
    {
      const Payload *payload = payloads->pdata[i];
      if (stream != NULL && !g_pattern_match_simple (stream, payload->stream))
        continue;
      json_object *facts = payload_facts (bot, payload, error);
      if (facts == NULL)
        return NULL;
      json_append (list, facts);
    }
  return g_steal_pointer (&list);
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
  json_put (result, "gaps", json_object_get (set->gaps));
  return result;
}

static const Param changes_params[] = { { "from", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED },
                                        { "to", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED },
                                        { 0 } };
const Command command_changes = { "changes", changes_run, changes_params };
