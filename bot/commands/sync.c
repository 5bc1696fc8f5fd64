#include "bot/commands/command.h"
#include "bot/stages/stages.h"

static json_object *
sync_run (Bot *bot, G_GNUC_UNUSED json_object *args, G_GNUC_UNUSED GError **error)
{
  json_object *pass = sync_pass (bot, SYNC_COLLECT | SYNC_PROCESS | SYNC_REPORT);
  json_put_bool (pass, "live", bot_is_live (bot));
  return pass;
}

const Command command_sync = { "sync", sync_run, NULL, COMMAND_WRITES | COMMAND_LOCAL };
