/* `runs` and `bugs`: the stored runs, and the bugs by the runs they cost. */
#include "bot/views/runs.h"
#include "bot/commands/command.h"
#include "bot/util/error.h"
#include "bot/views/bugs.h"

/* The terminal lists every run. A chat message or an HTTP reply has to ask for more. */
#define REMOTE_LIMIT 100

static gint64
window_start (Bot *bot, json_object *args)
{
  gint64 since = json_get_int (args, "since");
  return since != 0 ? bot->now - since : 0;
}

static json_object *
runs_run (Bot *bot, json_object *args, GError **error)
{
  RunResult result = RUN_SUCCESS;
  const char *result_name = json_get_string (args, "result");
  if (result_name != NULL && !run_result_parse (result_name, &result))
    return fail_null_with (error, ERROR_USAGE, "\"%s\" is no result; use success, failure, aborted or error",
                           result_name);

  gint64 default_limit = bot_can (bot, CAN_READ_FILES) ? 0 : REMOTE_LIMIT;
  RunFilter filter = {
    .since = window_start (bot, args),
    .until = bot->now,
    .job = json_get_string (args, "job"),
    .payload = json_get_string (args, "payload"),
    .release = json_get_string (args, "release"),
    .result = result_name != NULL ? run_result_name (result) : NULL,
    .limit = json_get (args, "limit") != NULL ? json_get_int (args, "limit") : default_limit,
  };
  return runs_view (bot, filter, args_get_subject (args, "of"), error);
}

static const Param runs_params[] = {
  { "of", PARAM_SUBJECT, PARAM_POSITIONAL },
  { "job", PARAM_JOBS },
  { "result", PARAM_TEXT },
  { "release", PARAM_TEXT },
  { "payload", PARAM_TEXT },
  { "since", PARAM_DURATION },
  { "limit", PARAM_COUNT },
  { 0 },
};
const Command command_runs = { "runs", runs_run, runs_params };

static json_object *
bugs_run (Bot *bot, json_object *args, GError **error)
{
  LinkFilter filter = { window_start (bot, args), bot->now, json_get_string (args, "release"),
                        json_get_string (args, "job") };
  return bugs_view (bot, &filter, json_get_int (args, "limit"), error);
}

static const Param bugs_params[] = {
  { "since", PARAM_DURATION },
  { "release", PARAM_TEXT },
  { "job", PARAM_JOBS },
  { "limit", PARAM_COUNT },
  { 0 },
};
const Command command_bugs = { "bugs", bugs_run, bugs_params };
