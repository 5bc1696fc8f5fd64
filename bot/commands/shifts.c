#include "bot/facts/shifts.h"
#include "bot/commands/command.h"

static json_object *
shifts_run (Bot *bot, json_object *args, GError **error)
{
  ShiftQuery query = { bot->now, json_get_int (args, "since"), json_get_int (args, "baseline"),
                       json_get_string (args, "job"), json_get_string (args, "release") };
  return shifts_find (bot, query, error);
}

static const Param params[] = {
  { "since", PARAM_DURATION },
  { "baseline", PARAM_DURATION },
  { "job", PARAM_JOBS },
  { "release", PARAM_TEXT },
  { 0 },
};
const Command command_shifts = { "shifts", shifts_run, params };
