#include "bot/commands/command.h"
#include "bot/measure/subject_facts.h"

static json_object *
bug_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (Assessment) assessment
      = subject_assess (bot, args_get_subject (args, "bug"), json_get_string (args, "release"), error);
  json_object *facts = assessment != NULL ? subject_facts (bot, assessment, error) : NULL;
  if (facts == NULL)
    return NULL;

  json_put (facts, "series", assessment_series_to_json (assessment));
  json_put (facts, "grid", assessment_grid_to_json (assessment));
  json_put (facts, "trail", assessment->trail != NULL ? fix_trail_to_json (assessment->trail) : NULL);
  return facts;
}

static const Param params[] = {
  { "bug", PARAM_SUBJECT, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "release", PARAM_TEXT },
  { 0 },
};
const Command command_bug = { "bug", bug_run, params };
