/* `explain`: why a run counts toward its bugs and clusters. */
#include "bot/commands/command.h"
#include "bot/ports/store_runs.h"
#include "bot/util/error.h"
#include "bot/views/explanation.h"
#include "bot/views/payloads.h"

/* For a @name that is no run's, as @no_run says. */
static json_object *
explain_payload (Bot *bot, const char *name, const GError *no_run, GError **error)
{
  g_autoptr (GError) problem = NULL;
  json_object *result = payload_explanation (bot, name, &problem);
  if (result == NULL)
    g_propagate_error (error, g_error_copy (error_is (problem, ERROR_NOT_FOUND) ? no_run : problem));
  return result;
}

static json_object *
explain_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (Run) run = store_run_find (bot->store, json_get_string (args, "run"), &problem);
  if (error_is (problem, ERROR_NOT_FOUND))
    return explain_payload (bot, json_get_string (args, "run"), problem, error);
  if (run != NULL)
    return explanation_view (bot, run, json_get_int (args, "lines"), error);
  g_propagate_error (error, g_steal_pointer (&problem));
  return NULL;
}

static const Param params[] = {
  { "run", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "lines", PARAM_COUNT, 0, "30" },
  { 0 },
};
const Command command_explain = { "explain", explain_run, params };
