#include "bot/views/blockers.h"
#include "bot/commands/command.h"

static json_object *
blockers_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (json_object) queue = blockers_view (bot, json_get_bool (args, "closed"), error);
  if (queue == NULL || !blockers_recommend (bot, queue, error))
    return NULL;
  return g_steal_pointer (&queue);
}

static const Param params[] = { { "closed", PARAM_FLAG }, { 0 } };
const Command command_blockers = { "blockers", blockers_run, params };
