/* `audit`: who changed what, and why. */
#include "bot/commands/command.h"
#include "bot/views/actions.h"

static json_object *
audit_run (Bot *bot, json_object *args, GError **error)
{
  gint64 since = json_get (args, "since") != NULL ? bot->now - json_get_int (args, "since") : 0;
  return audit_view (bot, json_get_int (args, "bug"), since, json_get_int (args, "limit"), error);
}

static const Param params[] = {
  { "bug", PARAM_BUG },
  { "since", PARAM_DURATION },
  { "limit", PARAM_COUNT, .fallback = "100" },
  { 0 },
};
const Command command_audit = { "audit", audit_run, params };
