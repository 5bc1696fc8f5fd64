#include "bot/collect/freshness.h"
#include "bot/commands/command.h"
#include "bot/ports/store_control.h"

static json_object *
status_run (Bot *bot, G_GNUC_UNUSED json_object *args, GError **error)
{
  g_autoptr (json_object) status = store_control_status (bot->store, bot->now, error);
  json_object *sources = status ? sources_freshness (bot, error) : NULL;
  if (sources == NULL)
    return NULL;

  json_put (status, "sources", sources);
  json_put_bool (status, "live", bot_is_live (bot));
  json_put_time (status, "now", bot->now);
  json_put_string (status, "version", REGBOT_VERSION);

  g_autoptr (json_object) muted = json_object_get (json_get (status, "muted"));
  json_object *shown = json_put_array (status, "muted");
  JSON_FOREACH (mute, muted)
    if (bot_may_show_bug (bot, json_get_int (mute, "bug")))
      json_append (shown, json_object_get (mute));
  return g_steal_pointer (&status);
}

const Command command_status = { "status", status_run };
