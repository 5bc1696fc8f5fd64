#include "bot/search/search.h"

#include "bot/commands/command.h"
#include "bot/ports/store_search.h"
#include "bot/util/error.h"

#define MAX_CONTEXT 15
#define MAX_LIMIT 500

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
search_store (const Search *search, json_object *args, GError **error)
{
  TextKind kinds = 0;
  gboolean in_bugs = FALSE;
  if (!read_types (args, &kinds, &in_bugs, error))
    return NULL;

  G_GNUC_UNUSED g_autoptr (SinglePass) pass = store_single_pass (search->bot->store);
  gint64 now = search->bot->now;
  RunFilter filter = { .since = now - json_get_int (args, "since"),
                       .until = now,
                       .job = json_get_string (args, "job") };
  g_autoptr (json_object) result = json_object_new_object ();
  json_put_string (result, "pattern", pattern_source (search->pattern));
  json_put_time (result, "since", MAX (filter.since, 0));
  json_put_string (result, "job", filter.job);
  if ((kinds != 0 && !search_runs (search, &filter, kinds, result, error))
      || (in_bugs && !search_bugs (search, result, error)))
    return NULL;
  return g_steal_pointer (&result);
}

static json_object *
search_run (Bot *bot, json_object *args, GError **error)
{
  if (!check_at_most (args, "context", MAX_CONTEXT, error)
      || !check_at_most (args, "limit", MAX_LIMIT, error))
    return NULL;
  PatternFlags flags =
      PATTERN_SMART_CASE | (json_get_bool (args, "literal") ? PATTERN_LITERAL : PATTERN_REGEX);
  Pattern *pattern = pattern_new (json_get_string (args, "regex"), flags, error);
  if (pattern == NULL)
    return NULL;

  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func ((GDestroyNotify)pattern_free);
  g_ptr_array_add (patterns, pattern);
  g_autoptr (Scanner) scanner = scanner_new (patterns, error);
  Search search = { bot,
                    pattern,
                    scanner,
                    (int)json_get_int (args, "context"),
                    json_get_int (args, "limit"),
                    deadline_start (bot) };
  return scanner != NULL ? search_store (&search, args, error) : NULL;
}

static const Param params[] = {
  { "regex", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_REST },
  { "job", PARAM_TEXT },
  { "since", PARAM_DURATION, .fallback = "14d" },
  { "context", PARAM_COUNT, .fallback = "1" },
  { "type", PARAM_TEXT, PARAM_MANY },
  { "literal", PARAM_FLAG },
  { "limit", PARAM_COUNT, .fallback = "20" },
  { 0 },
};
const Command command_search = { "search", search_run, params };
