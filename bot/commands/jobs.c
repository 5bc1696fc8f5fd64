#include "bot/views/jobs.h"
#include "bot/commands/command.h"

static json_object *
jobs_run (Bot *bot, json_object *args, GError **error)
{
  RunFilter filter = {
    .since = bot->now - json_get_int (args, "since"),
    .until = bot->now,
    .job = json_get_string (args, "job"),
    .release = json_get_string (args, "release"),
  };
  return jobs_view (bot, &filter, error);
}

static const Param params[] = {
  { "since", PARAM_DURATION, .fallback = "14d" },
  { "job", PARAM_JOBS },
  { "release", PARAM_TEXT },
  { 0 },
};
const Command command_jobs = { "jobs", jobs_run, params };
