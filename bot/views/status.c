#include "bot/views/status.h"

#include "bot/collect/freshness.h"
#include "bot/facts/project.h"
#include "bot/ports/store_control.h"

json_object *
status_view (Bot *bot, GError **error)
{
  g_autoptr (json_object) status = store_control_status (bot->store, bot->now, error);
  json_object *sources = status ? sources_freshness (bot, error) : NULL;
  if (sources == NULL)
    return NULL;

  json_put (status, "sources", sources);
  json_put_bool (status, "live", bot_is_live (bot));
  json_put_time (status, "now", bot->now);
  json_put_string (status, "version", REGBOT_VERSION);
  return project_put (bot, status, error) ? g_steal_pointer (&status) : NULL;
}
