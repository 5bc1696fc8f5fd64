#include "adapters/bugzilla/parse.h"

#define OPT_OUT_TAG "[no-regbot]"
#define ANYONE "anyone"

static char *const CLOSED_STATUSES[] = { "CLOSED", "RESOLVED", NULL };
static char *const MERGED_STATUSES[] = { "MODIFIED", "ON_DEV", "ON_QA", NULL };
static char *const VERIFIED_STATUSES[] = { "VERIFIED", "RELEASE_PENDING", NULL };
static char *const FIXED_RESOLUTIONS[] = {
  "", "FIXED", "ERRATA", "CURRENTRELEASE", "NEXTRELEASE", "RAWHIDE", "UPSTREAM", "COMPLETED", NULL
};
static const char *const CLONE_OPENINGS[] = { "+++ This bug was initially created as a clone of Bug #",
                                              "This is a clone of Bug #",
                                              "This bug was initially created as a copy of Bug #" };

/* A member that is a string on one server and an array on another; "---" is how Bugzilla says nothing. */
static const char *
first_string (json_object *object, const char *key)
{
  json_object *value = json_get (object, key);
  if (json_object_is_type (value, json_type_array))
    value = json_at (value, 0);
  const char *text = json_object_get_string (value);
  return text == NULL || g_str_equal (text, "---") ? "" : text;
}

/* Stock Bugzilla's VERIFIED is closed and has a resolution; Red Hat's is open and has none. */
static BugState
state_of (const char *status, const char *resolution, gboolean known_closed)
{
  if (known_closed || *resolution != '\0' || names_find (CLOSED_STATUSES, status) != NULL)
    {
      if (g_ascii_strcasecmp (resolution, "DUPLICATE") == 0)
        return BUG_DUPLICATE;
      return names_find (FIXED_RESOLUTIONS, resolution) != NULL ? BUG_FIXED : BUG_DECLINED;
    }
  if (names_find (VERIFIED_STATUSES, status) != NULL)
    return BUG_VERIFIED;
  return names_find (MERGED_STATUSES, status) != NULL ? BUG_FIX_MERGED : BUG_OPEN;
}

static gboolean
has_opt_out (json_object *fields, const char *key)
{
  return strcasestr (first_string (fields, key), OPT_OUT_TAG) != NULL;
}

static void
add_needinfo (json_object *people, json_object *flags)
{
  JSON_FOREACH (flag, flags)
    if (g_str_equal (first_string (flag, "name"), "needinfo")
        && g_str_equal (first_string (flag, "status"), "?"))
      {
        const char *requestee = first_string (flag, "requestee");
        json_append_string (people, *requestee != '\0' ? requestee : ANYONE);
      }
}

static void
add_if_pull_request (json_object *urls, const char *url)
{
  if (url != NULL && (strstr (url, "/pull/") != NULL || strstr (url, "/merge_requests/") != NULL))
    json_append_string (urls, url);
}

static void
add_pull_requests (json_object *urls, json_object *fields)
{
  add_if_pull_request (urls, first_string (fields, "url"));
  JSON_FOREACH (link, json_get (fields, "see_also"))
    add_if_pull_request (urls, json_object_get_string (link));
  JSON_FOREACH (link, json_get (fields, "external_bugs"))
    {
      g_autofree char *url = g_build_path ("/", first_string (json_get (link, "type"), "url"),
                                           first_string (link, "ext_bz_bug_id"), NULL);
      add_if_pull_request (urls, url);
    }
}

static void
copy_strings (json_object *neutral, json_object *fields)
{
  static const char *const NAMES[][2] = {
    { "summary", "summary" },       { "product", "product" },
    { "component", "component" },   { "assignee", "assigned_to" },
    { "reporter", "creator" },      { "version", "version" },
    { "status", "status" },         { "resolution", "resolution" },
    { "created", "creation_time" }, { "changed", "last_change_time" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (NAMES); i++)
    json_put_string (neutral, NAMES[i][0], first_string (fields, NAMES[i][1]));

  const char *release = first_string (fields, "target_release");
  json_put_string (neutral, "target_release",
                   *release != '\0' ? release : first_string (fields, "target_milestone"));
}

Bug *
bugzilla_parse_bug (json_object *fields)
{
  static const char *const SAME_NAMES[] = { "id", "dupe_of", "keywords", "depends_on", "blocks" };
  g_autoptr (json_object) neutral = json_object_new_object ();
  for (gsize i = 0; i < G_N_ELEMENTS (SAME_NAMES); i++)
    json_put (neutral, SAME_NAMES[i], json_object_get (json_get (fields, SAME_NAMES[i])));
  copy_strings (neutral, fields);
  add_needinfo (json_put_array (neutral, "needinfo"), json_get (fields, "flags"));
  add_pull_requests (json_put_array (neutral, "pull_requests"), fields);

  Bug *bug = bug_from_json (neutral);
  json_object *is_open = json_get (fields, "is_open");
  bug->accessible = TRUE;
  bug->restricted = *first_string (fields, "groups") != '\0';
  bug->opted_out = has_opt_out (fields, "whiteboard") || has_opt_out (fields, "cf_internal_whiteboard");
  bug->clone_of = json_get_int (fields, "cf_clone_of");
  bug->changed = MAX (bug->changed, bug->created);
  bug->state = bug->dupe_of != 0 ? BUG_DUPLICATE
                                 : state_of (bug->status, bug->resolution,
                                             is_open != NULL && !json_object_get_boolean (is_open));
  bug->state_since = bug->state == BUG_OPEN ? bug->created : bug->changed;
  return bug;
}

static gboolean
is_bot (const char *author, const char *bot_user)
{
  return bot_user != NULL && g_ascii_strcasecmp (author, bot_user) == 0;
}

/* Comments can hold NUL, which would hide the rest of the text. */
static char *
comment_text (json_object *comment)
{
  json_object *value = json_object_is_type (comment, json_type_string) ? comment : json_get (comment, "text");
  if (!json_object_is_type (value, json_type_string))
    return NULL;
  g_autofree char *valid =
      g_utf8_make_valid (json_object_get_string (value), json_object_get_string_len (value));
  GString *text = g_string_sized_new (strlen (valid));
  for (const char *at = valid; *at != '\0'; at++)
    if (at[0] != '\r' || at[1] != '\n')
      g_string_append_c (text, *at == '\r' ? '\n' : *at);
  return g_string_free (text, FALSE);
}

static void
add_comment (Bug *bug, json_object *comment, gsize index, const char *bot_user)
{
  if (json_object_get_boolean (json_get (comment, "is_private")))
    return;

  g_autofree char *text = comment_text (comment);
  const char *author = first_string (comment, json_get (comment, "creator") != NULL ? "creator" : "author");
  gint64 created =
      json_get_time (comment, json_get (comment, "creation_time") != NULL ? "creation_time" : "time");
  bug_add_comment (
      bug, &(BugComment){
               .number = json_get (comment, "count") ? json_get_int (comment, "count") : (gint64)index,
               .author = (char *)author,
               .by_bot = is_bot (author, bot_user),
               .created = created != 0 ? created : bug->created,
               .text = text,
           });
}

/* The person in "needinfo?(dev@example.com)"; NULL for any other flag. */
static char *
needinfo_person (const char *flag)
{
  if (g_str_equal (flag, "needinfo?"))
    return g_strdup (ANYONE);
  if (!g_str_has_prefix (flag, "needinfo?("))
    return NULL;
  const char *person = strchr (flag, '(') + 1;
  return g_strndup (person, strcspn (person, ")"));
}

static void
add_each_item (Bug *bug, BugChange change, const char *list, gboolean added)
{
  /* Updates within one second are merged, with a space between their values. */
  g_auto (GStrv) items = g_strsplit_set (list, ", ", -1);
  for (char **item = items; *item != NULL; item++)
    {

      g_autofree char *value =
          change.field == BUG_FIELD_NEEDINFO ? needinfo_person (*item) : g_strdup (*item);
      change.added = added ? value : NULL;
      change.removed = added ? NULL : value;
      if (value != NULL && *value != '\0')
        bug_add_change (bug, &change);
    }
}

static BugField
field_of (const char *name)
{
  static const char *const NAMES[BUG_FIELD_COUNT] = { "component",  "assigned_to", "status",
                                                      "resolution", "keywords",    "flagtypes.name" };
  BugField field = 0;
  while (field < BUG_FIELD_COUNT && !g_str_equal (name, NAMES[field]))
    field++;
  return g_str_equal (name, "bug_status") ? BUG_FIELD_STATUS : field;
}

static void
add_history_entry (Bug *bug, json_object *entry, const char *bot_user)
{
  const char *author = first_string (entry, "who");
  JSON_FOREACH (item, json_get (entry, "changes"))
    {
      BugChange change = { .time = json_get_time (entry, "when"),
                           .author = (char *)author,
                           .by_bot = is_bot (author, bot_user),
                           .field = field_of (first_string (item, "field_name")),
                           .removed = (char *)first_string (item, "removed"),
                           .added = (char *)first_string (item, "added") };
      if (change.field == BUG_FIELD_KEYWORD || change.field == BUG_FIELD_NEEDINFO)
        {
          add_each_item (bug, change, change.removed, FALSE);
          add_each_item (bug, change, change.added, TRUE);
        }
      else if (change.field != BUG_FIELD_COUNT)
        bug_add_change (bug, &change);
    }
}

/* Winds the history back until the state differs. Status and resolution change together, at one time. */
static void
find_state_since (Bug *bug)
{
  const char *status = bug->status, *resolution = bug->resolution;
  BugState now = state_of (status, resolution, FALSE);
  for (guint i = bug->history->len; i-- > 0;)
    {
      const BugChange *change = bug->history->pdata[i], *earlier = i > 0 ? bug->history->pdata[i - 1] : NULL;
      if (change->field == BUG_FIELD_STATUS)
        status = change->removed;
      if (change->field == BUG_FIELD_RESOLUTION)
        resolution = change->removed;
      if ((earlier == NULL || earlier->time != change->time) && state_of (status, resolution, FALSE) != now)
        {
          bug->state_since = change->time;
          return;
        }
    }
}

static void
find_clone_origin (Bug *bug)
{
  const BugComment *description = bug->comments->len > 0 ? bug->comments->pdata[0] : NULL;
  for (gsize i = 0; description != NULL && bug->clone_of == 0 && i < G_N_ELEMENTS (CLONE_OPENINGS); i++)
    if (g_str_has_prefix (description->text, CLONE_OPENINGS[i]))
      bug->clone_of = g_ascii_strtoll (description->text + strlen (CLONE_OPENINGS[i]), NULL, 10);
}

void
bugzilla_parse_details (Bug *bug, json_object *comments, json_object *history, const char *bot_user)
{
  JSON_FOREACH (comment, comments)
    add_comment (bug, comment, comment_index, bot_user);
  JSON_FOREACH (entry, history)
    add_history_entry (bug, entry, bot_user);
  find_state_since (bug);
  find_clone_origin (bug);
}
