#include "bot/views/match.h"
#include "bot/commands/command.h"
#include "bot/match/pasted_log.h"
#include "bot/ports/input.h"
#include "bot/util/error.h"

#include <string.h>

#define MAX_FILE_SIZE ((gsize)64 * 1024 * 1024)

/* @fields is the command's arguments or a line of a batch. */
static MatchQuery
query_from (json_object *fields, const char *text)
{
  return (MatchQuery){ json_get_string (fields, "test"), text, json_get_string (fields, "job"),
                       json_get_string (fields, "release"), .lists_faint = TRUE };
}

static json_object *
decide_batch_line (Bot *bot, Triage *triage, const char *line, GError **error)
{
  g_autoptr (json_object) fields = json_parse (line, -1, error);
  if (fields == NULL)
    return NULL;
  const char *text = json_get_string (fields, "text");
  if (text == NULL)
    return fail_null (error,
                      "expected an object with a string \"text\", such as {\"id\": 1, \"text\": \"...\"}");

  MatchQuery query = query_from (fields, text);
  g_autoptr (Match) match = triage_decide (triage, &query, NULL, error);
  json_object *answer = match != NULL ? match_view (bot, match, error) : NULL;
  if (answer != NULL)
    json_put (answer, "id", json_object_get (json_get (fields, "id")));
  return answer;
}

static json_object *
match_batch (Bot *bot, const char *path, GError **error)
{
  g_autofree char *contents = input_read_text (path, MAX_FILE_SIZE, error);
  g_autoptr (Triage) triage = contents != NULL ? triage_open (bot, error) : NULL;
  if (triage == NULL)
    return NULL;

  g_autoptr (json_object) answers = json_object_new_array ();
  char *rest = contents;
  for (guint number = 1; rest != NULL; number++)
    {
      char *line = g_strstrip (strsep (&rest, "\n"));
      if (*line == '\0')
        continue;
      json_object *answer = decide_batch_line (bot, triage, line, error);
      if (answer == NULL)
        {
          g_prefix_error (error, "%s:%u: ", path, number);
          return NULL;
        }
      json_append (answers, answer);
    }
  return g_steal_pointer (&answers);
}

static char *
read_text (const Bot *bot, json_object *args, GError **error)
{
  const char *file = json_get_string (args, "file"), *text = json_get_string (args, "text");
  if (!bot_can (bot, CAN_READ_FILES))
    return g_strdup (text != NULL ? text : "");
  if (text != NULL)
    return fail_null_with (error, ERROR_USAGE,
                           "match takes one file; to match a text, pipe it to standard input");
  return input_read_text (file != NULL ? file : "-", MAX_FILE_SIZE, error);
}

static json_object *
match_run (Bot *bot, json_object *args, GError **error)
{
  const char *batch = json_get_string (args, "batch");
  if (batch != NULL && json_get (args, "file") != NULL)
    return fail_null_with (error, ERROR_USAGE, "give either a FILE or --batch, not both");
  if (batch != NULL)
    return match_batch (bot, batch, error);

  g_autofree char *text = read_text (bot, args, error);
  if (text == NULL)
    return NULL;
  if (text[strspn (text, " \t\r\n")] == '\0' && json_get (args, "test") == NULL)
    return fail_null_with (error, ERROR_USAGE, "there is no text to match");
  g_autoptr (Triage) triage = triage_open (bot, error);
  if (triage == NULL)
    return NULL;
  MatchQuery query = query_from (args, text);
  g_autoptr (Match) match = query.test != NULL ? triage_decide (triage, &query, NULL, error)
                                               : pasted_log_decide (triage, &query, error);
  return match != NULL ? match_view (bot, match, error) : NULL;
}

static const Param params[] = {
  { "file", PARAM_TEXT, PARAM_POSITIONAL | PARAM_LOCAL },
  { "text", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REST },
  { "test", PARAM_TEXT },
  { "job", PARAM_TEXT },
  { "release", PARAM_TEXT },
  { "batch", PARAM_TEXT, PARAM_LOCAL },
  { 0 },
};
const Command command_match = { "match", match_run, params };
