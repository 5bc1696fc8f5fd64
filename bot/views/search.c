#include "bot/views/search.h"

#include "bot/ports/store_search.h"
#include "bot/search/search.h"
#include "bot/util/error.h"

static json_object *
search_once (Bot *bot, const SearchRequest *request, PatternFlags flags, GError **error)
{
  Pattern *pattern = pattern_new (request->typed, PATTERN_SMART_CASE | flags, error);
  if (pattern == NULL)
    return NULL;
  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func ((GDestroyNotify)pattern_free);
  g_ptr_array_add (patterns, pattern);
  g_autoptr (Scanner) scanner = scanner_new (patterns, error);
  if (scanner == NULL)
    return NULL;

  G_GNUC_UNUSED g_autoptr (SinglePass) pass = store_single_pass (bot->store);
  Search search = { bot, pattern, scanner, request->context, request->limit, deadline_start (bot) };
  g_autoptr (json_object) result = json_object_new_object ();
  json_put_string (result, "pattern", request->typed);
  json_put_bool (result, "read_as_text", flags == PATTERN_LITERAL && !request->is_literal);
  json_put_time (result, "since", MAX (request->runs.since, 0));
  json_put_string (result, "job", request->runs.job);
  if (request->kinds != 0 && !search_runs (&search, &request->runs, request->kinds, result, error))
    return NULL;
  if (request->in_bugs && !search_bugs (&search, result, error))
    return NULL;
  return g_steal_pointer (&result);
}

static gboolean
has_runs (json_object *result)
{
  return json_get_int (json_get (result, "total"), "matched") > 0;
}

static gboolean
has_anything (json_object *result)
{
  return has_runs (result) || json_length (json_get (result, "bugs")) > 0
         || json_get_int (result, "more_bugs") > 0;
}

/* Text such as "[sig-node] up" is also a regular expression, and as one it matches something else. So text
 * with brackets that a run printed word for word is taken as text. A bug that has it proves less, since
 * people paste their regular expressions into bugs: that, and text with other signs, counts if the expression
 * finds nothing. */
json_object *
search_view (Bot *bot, const SearchRequest *request, GError **error)
{
  if (request->is_literal)
    return search_once (bot, request, PATTERN_LITERAL, error);
  g_autoptr (json_object) as_text = NULL;
  if (strpbrk (request->typed, "[(") != NULL)
    {
      as_text = search_once (bot, request, PATTERN_LITERAL, error);
      if (as_text == NULL || has_runs (as_text))
        return g_steal_pointer (&as_text);
    }

  g_autoptr (GError) problem = NULL;
  g_autoptr (json_object) as_regex = search_once (bot, request, PATTERN_REGEX, &problem);
  gboolean is_no_regex = error_is (problem, ERROR_USAGE);
  gboolean found_nothing = as_regex != NULL && !has_anything (as_regex);
  if (is_no_regex || found_nothing)
    {
      if (as_text == NULL && strpbrk (request->typed, "){*+?^$\\") != NULL)
        as_text = search_once (bot, request, PATTERN_LITERAL, NULL);
      if (has_anything (as_text))
        return g_steal_pointer (&as_text);
    }
  if (is_no_regex && as_text != NULL)
    g_prefix_error (&problem, "nothing has this text, and ");
  if (problem != NULL)
    g_propagate_error (error, g_steal_pointer (&problem));
  return g_steal_pointer (&as_regex);
}
