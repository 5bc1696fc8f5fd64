#include "bot/views/status.h"
#include "bot/commands/command.h"

static json_object *
status_run (Bot *bot, G_GNUC_UNUSED json_object *args, GError **error)
{
  return status_view (bot, error);
}

const Command command_status = { "status", status_run };
