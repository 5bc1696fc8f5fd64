#include "bot/views/blockers.h"
#include "bot/commands/command.h"

static json_object *
blockers_run (Bot *bot, json_object *args, GError **error)
{
  return blockers_view (bot, json_get_bool (args, "closed"), error);
}

static const Param params[] = { { "closed", PARAM_FLAG }, { 0 } };
const Command command_blockers = { "blockers", blockers_run, params };
