#include "bot/commands/command.h"
#include "bot/views/subjects.h"

static json_object *
bug_run (Bot *bot, json_object *args, GError **error)
{
  return subject_view (bot, args_get_subject (args, "bug"), json_get_string (args, "release"), error);
}

static const Param params[] = {
  { "bug", PARAM_SUBJECT, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "release", PARAM_TEXT },
  { 0 },
};
const Command command_bug = { "bug", bug_run, params };
