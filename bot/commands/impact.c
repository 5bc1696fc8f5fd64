#include "bot/views/impact.h"
#include "bot/commands/command.h"
#include "bot/util/error.h"

static gboolean
check_options (json_object *args, GError **error)
{
  static const char *const forms[] = { IMPACT_FORM_NAMES, NULL };
  const char *form = json_get_string (args, "form");
  if (form != NULL && !g_strv_contains (forms, form))
    return fail_with (error, ERROR_USAGE, "--form is %s or %s, not \"%s\"", forms[0], forms[1], form);
  if (!json_get_bool (args, "blocked_edge")
      && (json_get (args, "to") != NULL || json_get (args, "url") != NULL))
    return fail_with (error, ERROR_USAGE, "--to and --url go with --blocked-edge");
  return TRUE;
}

static json_object *
impact_run (Bot *bot, json_object *args, GError **error)
{
  if (!check_options (args, error))
    return NULL;
  ImpactRequest request = {
    .release = json_get_string (args, "release"),
    .form = json_get_string (args, "form"),
    .with_blocked_edge = json_get_bool (args, "blocked_edge"),
    .to = json_get_string (args, "to"),
    .url = json_get_string (args, "url"),
  };
  return impact_view (bot, args_get_subject (args, "bug"), &request, error);
}

static const Param params[] = {
  { "bug", PARAM_SUBJECT, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "release", PARAM_TEXT },
  { "form", PARAM_TEXT },
  { "blocked_edge", PARAM_FLAG },
  { "to", PARAM_TEXT },
  { "url", PARAM_TEXT },
  { 0 },
};
const Command command_impact = { "impact", impact_run, params };
