/* Reading {"bugs": [...]}, Bugzilla's REST shape with comments and history inline. */
#include "adapters/bugzilla/parse.h"
#include "bot/ports/input.h"
#include "bot/ports/tracker.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#define MAX_EXPORT_BYTES ((gsize)256 << 20)

static gboolean
check_entry (json_object *entry, GError **error)
{
  static const char *const LISTS[] = { "comments", "history" };
  static const char *const TIMES[] = { "creation_time", "last_change_time" };
  if (json_get_int (entry, "id") <= 0)
    return fail (error, "it has no \"id\" that is a bug number");
  for (gsize i = 0; i < G_N_ELEMENTS (LISTS); i++)
    if (json_get (entry, LISTS[i]) != NULL
        && !json_object_is_type (json_get (entry, LISTS[i]), json_type_array))
      return fail (error, "\"%s\" is not a list", LISTS[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (TIMES); i++)
    {
      const char *text = json_object_get_string (json_get (entry, TIMES[i]));
      gint64 time = 0;
      if (text != NULL && *text != '\0' && !time_parse (text, &time, NULL))
        return fail (error, "\"%s\" is '%s', not a time such as 2020-09-01T12:00:00Z", TIMES[i], text);
    }
  return TRUE;
}

static GPtrArray *
parse_export (json_object *document, const char *bot_user, GError **error)
{
  json_object *entries =
      json_object_is_type (document, json_type_array) ? document : json_get (document, "bugs");
  if (json_get_bool (document, "error"))
    return fail_null (error, "it holds an error from Bugzilla (code %" G_GINT64_FORMAT "), not bugs",
                      json_get_int (document, "code"));
  if (!json_object_is_type (entries, json_type_array))
    return fail_null (error, "expected {\"bugs\": [...]}, as /rest/bug gives");
  if (json_get_int (document, "total_matches") > (gint64)json_length (entries))
    return fail_null (error, "it is one page, with %zu of %" G_GINT64_FORMAT " bugs; export them all",
                      json_length (entries), json_get_int (document, "total_matches"));

  g_autoptr (GPtrArray) bugs = g_ptr_array_new_with_free_func ((GDestroyNotify)bug_free);
  JSON_FOREACH (entry, entries)
    {
      if (!check_entry (entry, error))
        {
          g_prefix_error (error, "entry %zu of \"bugs\": ", entry_index + 1);
          return NULL;
        }
      Bug *bug = bugzilla_parse_bug (entry);
      bugzilla_parse_details (bug, json_get (entry, "comments"), json_get (entry, "history"), bot_user);
      g_ptr_array_add (bugs, bug);
      json_object_array_put_idx (entries, entry_index, NULL); /* so that the text is not held twice */
    }
  return g_steal_pointer (&bugs);
}

GPtrArray *
tracker_read_export (const Config *config, const char *path, GError **error)
{
  g_autofree char *text = input_read_text (path, MAX_EXPORT_BYTES, error);
  if (text == NULL)
    return NULL;

  g_autoptr (json_object) document = json_parse (text, -1, error);
  g_clear_pointer (&text, g_free);
  GPtrArray *bugs = document != NULL ? parse_export (document, config->tracker.user, error) : NULL;
  if (bugs == NULL)
    g_prefix_error (error, "%s: ", path);
  return bugs;
}
