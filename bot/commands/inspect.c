#include "bot/commands/command.h"
#include "bot/read/report.h"
#include "bot/read/run_tests.h"
#include "bot/util/error.h"

/* The defaults, since this command reads no configuration. */
static Config *
default_config (GError **error)
{
  return config_parse ("", 0, "regbot.yaml", error);
}

static json_object *
describe (const ReportTotals *totals, const Run *run, GPtrArray *failures)
{
  json_object *result = json_object_new_object ();
  json_put_int (result, "cases", totals->cases);
  json_put_int (result, "failed", totals->failed);
  json_put_int (result, "skipped", totals->skipped);
  json_put_bool (result, "partial", totals->damage != NULL || run->partial);
  json_put_string (result, "problem", totals->damage ? totals->damage : run->problems);
  json_object *shown = json_put_array (result, "failures");
  for (guint i = 0; i < failures->len; i++)
    json_append (shown, failure_to_json (failures->pdata[i]));
  return result;
}

static json_object *
inspect_run (G_GNUC_UNUSED Bot *bot, json_object *args, GError **error)
{
  const char *path = json_get_string (args, "file");
  g_autoptr (Config) config = default_config (error);
  g_autoptr (FileReader) reader = config ? file_reader_open (path, error) : NULL;
  if (reader == NULL)
    {
      g_prefix_error (error, "%s: ", path);
      return NULL;
    }

  g_autoptr (Run) run = run_new ("", "", "");
  g_autoptr (RunTests) tests = run_tests_new (&config->logs, run);
  run_tests_set_file (tests, path, NULL);
  ReportTotals totals = report_read (reader, path, run_tests_add, tests);
  g_autofree char *damage = totals.damage;
  if (!totals.is_report && totals.is_refused)
    return fail_null (error, "%s: %s", path, damage);
  if (!totals.is_report)
    return fail_null (error, "%s: " NOT_JUNIT "%s%s", path, damage ? "; " : "", damage ? damage : "");

  GPtrArray *failures = run_tests_finish (tests, FALSE);
  return describe (&totals, run, failures);
}

static const Param params[] = { { "file", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_LOCAL },
                                { 0 } };
const Command command_inspect = { "inspect", inspect_run, params, COMMAND_LOCAL | COMMAND_STANDALONE };
