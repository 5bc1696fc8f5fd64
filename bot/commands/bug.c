#include "bot/commands/command.h"
#include "bot/facts/subject_facts.h"

#define LATEST_PAYLOADS 3
#define NEIGHBOURS ((gsize)2)

static gboolean
is_marked (json_object *point)
{
  return json_get_bool (point, "in_onset") || json_get_bool (point, "first_fixed");
}

/* The part of the series that fits a terminal: both ends of each mark with their neighbours, and the latest.
 */
static void
put_highlights (json_object *facts, json_object *series)
{
  json_object *highlights = json_put_array (facts, "highlights");
  for (gsize i = 0; i < json_length (series); i++)
    {
      gsize marks = 0;
      for (gsize near = i - MIN (i, NEIGHBOURS); near <= i + NEIGHBOURS; near++)
        marks += is_marked (json_at (series, near));
      if ((marks > 0 && marks <= 2 * NEIGHBOURS) || i + LATEST_PAYLOADS >= json_length (series))
        json_append (highlights, json_object_get (json_at (series, i)));
    }
}

static json_object *
bug_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (Assessment) assessment =
      subject_assess (bot, args_get_subject (args, "bug"), json_get_string (args, "release"), error);
  json_object *facts = assessment != NULL ? subject_facts (bot, assessment, error) : NULL;
  if (facts == NULL)
    return NULL;

  json_put (facts, "series", assessment_series_to_json (assessment));
  put_highlights (facts, json_get (facts, "series"));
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
