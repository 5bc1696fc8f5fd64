#include "bot/views/search.h"

#include "bot/commands/command.h"
#include "bot/util/error.h"

#define MAX_CONTEXT 15

static gboolean
read_types (json_object *args, TextKind *out_kinds, gboolean *out_bugs, GError **error)
{
  g_auto (GStrv) types = json_get_strings (args, "type");
  *out_bugs = types[0] == NULL;
  *out_kinds = types[0] == NULL ? TEXT_ANY : 0;
  for (char **type = types; *type != NULL; type++)
    if (g_ascii_strcasecmp (*type, "failures") == 0)
      *out_kinds |= TEXT_FAILURE;
    else if (g_ascii_strcasecmp (*type, "logs") == 0)
      *out_kinds |= TEXT_LOG;
    else if (g_ascii_strcasecmp (*type, "bugs") == 0)
      *out_bugs = TRUE;
    else
      return fail_with (error, ERROR_USAGE, "--type '%s' is not failures, logs or bugs", *type);
  return TRUE;
}

static gboolean
check_at_most (json_object *args, const char *name, int most, GError **error)
{
  return json_get_int (args, name) <= most
         || fail_with (error, ERROR_USAGE, "--%s is %" G_GINT64_FORMAT ", and the limit is %d", name,
                       json_get_int (args, name), most);
}

static json_object *
search_run (Bot *bot, json_object *args, GError **error)
{
  SearchRequest request = { .typed = json_get_string (args, "regex"),
                            .is_literal = json_get_bool (args, "literal"),
                            .runs = { .since = bot->now - json_get_int (args, "since"),
                                      .until = bot->now,
                                      .job = json_get_string (args, "job") },
                            .context = (int)json_get_int (args, "context"),
                            .limit = json_get_int (args, "limit") };
  if (!check_at_most (args, "context", MAX_CONTEXT, error)
      || !check_at_most (args, "limit", SEARCH_MAX_LIMIT, error)
      || !read_types (args, &request.kinds, &request.in_bugs, error))
    return NULL;
  return search_view (bot, &request, error);
}

static const Param params[] = {
  { "regex", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_REST },
  { "job", PARAM_JOBS },
  { "since", PARAM_DURATION, .fallback = "14d" },
  { "context", PARAM_COUNT, .fallback = "1" },
  { "type", PARAM_TEXT, PARAM_MANY },
  { "literal", PARAM_FLAG },
  { "limit", PARAM_COUNT, .fallback = "20" },
  { 0 },
};
const Command command_search = { "search", search_run, params };
