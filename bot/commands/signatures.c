#include "bot/views/signatures.h"
#include "bot/commands/command.h"

static json_object *
signatures_run (Bot *bot, json_object *args, GError **error)
{
  return signatures_view (bot, json_get_int (args, "bug"), json_get_bool (args, "all"), error);
}

static const Param params[] = {
  { "bug", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "all", PARAM_FLAG },
  { 0 },
};
const Command command_signatures = { "signatures", signatures_run, params };
