#include "bot/facts/suspects.h"

#include "bot/commands/command.h"
#include "bot/facts/subject_facts.h"
#include "bot/facts/suspect_range.h"
#include "bot/util/error.h"

static json_object *
subject_answer (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (Assessment) assessment =
      subject_assess (bot, args_get_subject (args, "bug"), json_get_string (args, "release"), error);
  if (assessment == NULL)
    return NULL;

  const OnsetNames *onset = &assessment->onset;
  if (onset->earliest == NULL)
    return suspects_none (NULL, "the stored runs show no onset, so there is no range of changes");
  return suspects_of_subject (bot, assessment->subject,
                              (SuspectRange){ onset->earliest, onset->latest, onset->last_good },
                              &assessment->measurements.scope, error);
}

/* Scripts get a plain list. What holds for the whole range goes with its first element. */
static json_object *
suspects_run (Bot *bot, json_object *args, GError **error)
{
  const char *payload = json_get_string (args, "payload");
  if ((payload != NULL) == (json_get (args, "bug") != NULL))
    return fail_null_with (error, ERROR_USAGE, "give either a bug or cluster, or --payload");
  if (json_get (args, payload != NULL ? "release" : "from") != NULL)
    return fail_null_with (error, ERROR_USAGE,
                           "--from goes with --payload, and --release with a bug or cluster");

  g_autoptr (json_object) answer =
      payload != NULL ? suspects_of_payload (bot, payload, json_get_string (args, "from"), error)
                      : subject_answer (bot, args, error);
  if (answer == NULL)
    return NULL;

  json_object *gap = json_at (json_get (answer, "gaps"), 0);
  g_autoptr (json_object) suspects = json_object_get (json_get (answer, "suspects"));
  if (json_length (suspects) == 0 && json_get (answer, "to") != NULL && gap != NULL)
    return fail_null (error, "no change up to %s could be listed: %s%s%s", json_get_string (answer, "to"),
                      json_get (gap, "repo") != NULL ? json_get_string (gap, "repo") : "",
                      json_get (gap, "repo") != NULL ? ": " : "", json_get_string (gap, "reason"));

  json_object_object_del (answer, "suspects");
  json_put_int (answer, "changes", json_length (suspects));
  if (json_length (suspects) > 0)
    json_put (json_at (suspects, 0), "range", g_steal_pointer (&answer));
  return g_steal_pointer (&suspects);
}

static const Param params[] = { { "bug", PARAM_SUBJECT, PARAM_POSITIONAL },
                                { "release", PARAM_TEXT },
                                { "payload", PARAM_TEXT },
                                { "from", PARAM_TEXT },
                                { 0 } };
const Command command_suspects = { "suspects", suspects_run, params };
