#include "bot/views/restricted.h"

#include "bot/model/bug_reference.h"
#include "bot/util/error.h"

static const char *const number_members[] = { "dupe_of", "clone_of", "duplicate_of", NULL };
static const char *const number_lists[] = {
  "bugs", "candidates", "duplicates", "depends_on", "blocks", NULL
};
static const char *const quote_members[] = { "quote", "signature", "quoted_in", "comment", NULL };
static const char *const lists_of_own_words[] = { "failures", "unusual_lines", NULL };

typedef struct
{
  Bot *bot;
  json_object *hidden; /* a boolean for each bug that has been looked up */
} Filter;

static gboolean
is_hidden (Filter *filter, json_object *number)
{
  if (!json_object_is_type (number, json_type_int) || json_object_get_int64 (number) == 0)
    return FALSE;
  const char *key = json_object_get_string (number);
  if (json_get (filter->hidden, key) == NULL)
    json_put_bool (filter->hidden, key, !bot_may_show_bug (filter->bot, json_object_get_int64 (number)));
  return json_get_bool (filter->hidden, key);
}

static void filter_value (Filter *filter, const char *name, json_object *value);

static void
filter_array (Filter *filter, const char *name, json_object *array)
{
  gboolean has_numbers = g_strv_contains (number_lists, name);
  gboolean keeps_rows = g_strv_contains (lists_of_own_words, name);
  for (gsize i = json_length (array); i-- > 0;)
    {
      json_object *item = json_at (array, i);
      if (keeps_rows && is_hidden (filter, json_get (item, "bug")))
        json_put (item, "bug", NULL);
      if (is_hidden (filter, json_get (item, "bug")) || (has_numbers && is_hidden (filter, item)))
        json_object_array_del_idx (array, i, 1);
      else
        filter_value (filter, "", item);
    }
}

static void
filter_object (Filter *filter, json_object *object)
{
  if (is_hidden (filter, json_get (object, "quoted_in")))
    {
      for (const char *const *name = quote_members; *name != NULL; name++)
        json_put (object, *name, NULL);
      json_put_array (object, "signatures");
    }

  json_object_object_foreach (object, name, member)
    {
      if (is_hidden (filter, json_get (member, "bug"))
          || (g_strv_contains (number_members, name) && is_hidden (filter, member)))
        json_put (object, name, NULL);
      else
        filter_value (filter, name, member);
    }
}

static void
filter_value (Filter *filter, const char *name, json_object *value)
{
  if (json_object_is_type (value, json_type_array))
    filter_array (filter, name, value);
  else if (json_object_is_type (value, json_type_object))
    filter_object (filter, value);
}

json_object *
restricted_filter (Bot *bot, json_object *view)
{
  gboolean sees_all = bot_can (bot, CAN_SEE_RESTRICTED) && !bot->is_replay;
  if (sees_all || bot->store == NULL)
    return view;

  g_autoptr (json_object) hidden = json_object_new_object ();
  filter_value (&(Filter){ bot, hidden }, "", view);
  return view;
}

gboolean
restricted_read_bug (Bot *bot, const char *reference, BugId *out_bug, GError **error)
{
  *out_bug = bug_reference_parse (reference);
  if (*out_bug == 0)
    return fail_with (error, ERROR_USAGE, "'%s' is not a bug's number or URL", reference);
  if (bot_may_show_bug (bot, *out_bug))
    return TRUE;
  return fail_with (error, ERROR_NOT_FOUND, "bug %" G_GINT64_FORMAT " %s", *out_bug,
                    bot_can (bot, CAN_SEE_RESTRICTED) ? "was filed after the time of --now"
                                                      : "is unknown or restricted");
}
