#include "bot/commands/command.h"
#include "bot/facts/subject_facts.h"

static json_object *
verify_run (Bot *bot, json_object *args, GError **error)
{
  Subject subject = { json_get_int (args, "bug") };
  g_autoptr (Assessment) assessment = subject_assess (bot, subject, json_get_string (args, "release"), error);
  g_autoptr (json_object) facts = assessment != NULL ? subject_facts (bot, assessment, error) : NULL;
  if (facts == NULL)
    return NULL;

  static const char *const context[] = { "bug",    "release", "scope",        "scope_list",
                                         "onset",  "ended",   "duplicate_of", "counts_elsewhere",
                                         "project" };
  json_object *result = json_object_get (json_get (facts, "fix"));
  for (guint i = 0; i < G_N_ELEMENTS (context); i++)
    json_put (result, context[i], json_object_get (json_get (facts, context[i])));
  json_put (result, "trail", fix_trail_to_json (assessment->trail));
  return result;
}

static const Param params[] = {
  { "bug", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "release", PARAM_TEXT },
  { 0 },
};
const Command command_verify = { "verify", verify_run, params };
