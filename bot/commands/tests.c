#include "bot/views/tests.h"
#include "bot/commands/command.h"

static TestQuery
query_of (json_object *args)
{
  return (TestQuery){ json_get_int (args, "since"), json_get_string (args, "job"),
                      json_get_string (args, "release") };
}

static json_object *
test_run (Bot *bot, json_object *args, GError **error)
{
  TestQuery query = query_of (args);
  return test_view (bot, json_get_string (args, "name"), &query, error);
}

static const Param test_params[] = {
  { "name", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_REST },
  { "since", PARAM_DURATION, .fallback = "14d" },
  { "job", PARAM_JOBS },
  { "release", PARAM_TEXT },
  { 0 },
};
const Command command_test = { "test", test_run, test_params };

static json_object *
tests_run (Bot *bot, json_object *args, GError **error)
{
  TestRanking ranking = {
    .runs = query_of (args),
    .by = json_get_string (args, "by"),
    .component = json_get_string (args, "component"),
    .text = json_get_string (args, "text"),
    .limit = (int)MIN (json_get_int (args, "limit"), G_MAXINT),
  };
  return tests_view (bot, &ranking, error);
}

static const Param tests_params[] = {
  { "text", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REST },
  { "by", PARAM_TEXT, .fallback = "failing" },
  { "component", PARAM_TEXT },
  { "since", PARAM_DURATION, .fallback = "14d" },
  { "job", PARAM_JOBS },
  { "release", PARAM_TEXT },
  { "limit", PARAM_COUNT, .fallback = "20" },
  { 0 },
};
const Command command_tests = { "tests", tests_run, tests_params };
