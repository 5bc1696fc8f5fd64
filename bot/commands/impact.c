#include "bot/facts/impact.h"
#include "bot/commands/command.h"
#include "bot/facts/subject_facts.h"
#include "bot/util/error.h"

static gboolean
put_blocked_edge (json_object *facts, Bot *bot, const Assessment *assessment, json_object *args,
                  GError **error)
{
  json_object *edge = impact_blocked_edge (bot, assessment, facts, json_get_string (args, "to"),
                                           json_get_string (args, "url"), error);
  if (edge != NULL)
    json_put (facts, "blocked_edge", edge);
  return edge != NULL;
}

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
  g_autoptr (Assessment) assessment =
      subject_assess (bot, args_get_subject (args, "bug"), json_get_string (args, "release"), error);
  g_autoptr (json_object) facts = assessment != NULL ? impact_facts (bot, assessment, error) : NULL;
  if (facts == NULL)
    return NULL;

  if (json_get (args, "form") != NULL)
    json_put_string (facts, "form", json_get_string (args, "form"));
  g_autofree char *statement = impact_render (bot, facts, error);
  if (statement == NULL
      || (json_get_bool (args, "blocked_edge") && !put_blocked_edge (facts, bot, assessment, args, error)))
    return NULL;
  json_put_string (facts, "statement", statement);
  return g_steal_pointer (&facts);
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
