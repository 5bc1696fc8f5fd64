/* Reading bugs, their comments and their history. */
#include "adapters/bugzilla/parse.h"
#include "adapters/bugzilla/rest.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

/* Red Hat's server gives up on slow queries, so pages stay well under its cap of 1,000. */
#define PAGE_SIZE "250"
#define DETAILS_BATCH 50

static GString *
search_path (const TrackerQuery *query, BugId after)
{
  GString *path = g_string_new ("bug?order=bug_id&limit=" PAGE_SIZE "&include_fields=");
  g_string_append (path, query->only_ids ? "id" : BUGZILLA_BUG_FIELDS);
  g_string_append_printf (path, "&f1=bug_id&o1=greaterthan&v1=%" G_GINT64_FORMAT, after);
  for (char *const *product = query->products; product != NULL && *product != NULL; product++)
    http_url_add_query (path, "product", *product);
  if (query->only_open)
    http_url_add_query (path, "resolution", "---");
  if (query->changed_since > 0)
    {
      g_autofree char *since = time_format (query->changed_since);
      http_url_add_query (path, "last_change_time", since);
    }
  for (guint i = 0; i < query->id_count; i++)
    g_string_append_printf (path, "%s%" G_GINT64_FORMAT, i == 0 ? "&id=" : ",", query->ids[i]);
  return path;
}

GPtrArray *
bugzilla_search (Tracker *tracker, const TrackerQuery *query, BugId after, GError **error)
{
  g_autoptr (GString) path = search_path (query, after);
  g_autoptr (json_object) answer = bugzilla_get ((Bugzilla *)tracker, path->str, "bugs", "searching", error);
  if (answer == NULL)
    return NULL;
  json_object *found = json_get (answer, "bugs");
  if (!json_object_is_type (found, json_type_array)
      || (json_length (found) == 0 && json_get_int (answer, "total_matches") > 0))
    return fail_null_with (error, ERROR_TEMPORARY, "Bugzilla: searching: the answer leaves out its bugs");

  g_autoptr (GPtrArray) bugs = g_ptr_array_new_with_free_func ((GDestroyNotify)bug_free);
  JSON_FOREACH (fields, found)
    {
      Bug *bug = bugzilla_parse_bug (fields);
      g_ptr_array_add (bugs, bug);
      if (bug->id <= after)
        return fail_null (error,
                          "Bugzilla: searching: bugs do not come in the order asked for, so pages would "
                          "miss some");
      after = bug->id;
    }
  return g_steal_pointer (&bugs);
}

static gboolean
is_gone (const Bugzilla *self)
{
  return self->code == CODE_HIDDEN_BUG || self->code == CODE_NO_SUCH_BUG;
}

/* @topic is "comment" or "history". */
static json_object *
get_in_bulk (Bugzilla *self, Bug **bugs, guint count, const char *topic, GError **error)
{
  g_autoptr (GString) path = g_string_new (NULL);
  g_string_printf (path, "bug/%" G_GINT64_FORMAT "/%s", bugs[0]->id, topic);
  for (guint i = 1; i < count; i++)
    g_string_append_printf (path, "%cids=%" G_GINT64_FORMAT, i == 1 ? '?' : '&', bugs[i]->id);
  g_autofree char *label = g_strdup_printf ("reading the %s list", topic);
  return bugzilla_get (self, path->str, "bugs", label, error);
}

static gboolean
attach_details (const Bugzilla *self, Bug *bug, json_object *comments, json_object *histories, GError **error)
{
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, bug->id);
  json_object *own_comments = json_get (json_get (json_get (comments, "bugs"), number), "comments");
  json_object *own_history = NULL;
  JSON_FOREACH (entry, json_get (histories, "bugs"))
    if (json_get_int (entry, "id") == bug->id)
      own_history = json_get (entry, "history");
  if (own_comments == NULL || own_history == NULL)
    return fail_with (error, ERROR_TEMPORARY, "Bugzilla left out a bug's comments or history");

  g_ptr_array_set_size (bug->comments, 0);
  g_ptr_array_set_size (bug->history, 0);
  bugzilla_parse_details (bug, own_comments, own_history, self->config->user);
  return TRUE;
}

/* One hidden bug fails a whole batch, so a failed one is halved until that bug stands alone. */
static gboolean
read_batch (Bugzilla *self, Bug **bugs, guint count, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (json_object) comments = get_in_bulk (self, bugs, count, "comment", &failure);
  g_autoptr (json_object) histories = comments ? get_in_bulk (self, bugs, count, "history", &failure) : NULL;
  if (histories != NULL)
    {
      for (guint i = 0; i < count; i++)
        if (!attach_details (self, bugs[i], comments, histories, error))
          return FALSE;
      return TRUE;
    }

  if (count > 1 && (is_gone (self) || error_is (failure, ERROR_TOO_LARGE)))
    return read_batch (self, bugs, count / 2, error)
           && read_batch (self, bugs + count / 2, count - count / 2, error);
  if (!is_gone (self))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  g_autoptr (Bug) hidden = bugs[0];
  bugs[0] = bug_new_inaccessible (hidden->id);
  return TRUE;
}

gboolean
bugzilla_read_details (Tracker *tracker, GPtrArray *bugs, GError **error)
{
  for (guint i = 0; i < bugs->len; i += DETAILS_BATCH)
    if (!read_batch ((Bugzilla *)tracker, (Bug **)bugs->pdata + i, MIN (DETAILS_BATCH, bugs->len - i), error))
      return FALSE;
  return TRUE;
}

/* @name is a number or an alias. */
static Bug *
get_fields (Bugzilla *self, const char *name, GError **error)
{
  g_autofree char *path = g_strconcat ("bug/", name, "?include_fields=" BUGZILLA_BUG_FIELDS, NULL);
  g_autofree char *label = g_strconcat ("reading bug ", name, NULL);
  g_autoptr (json_object) answer = bugzilla_get (self, path, "bugs", label, error);
  if (answer == NULL)
    return NULL;
  json_object *fields = json_at (json_get (answer, "bugs"), 0);
  if (json_get_int (fields, "id") <= 0)
    return fail_null_with (error, ERROR_TEMPORARY, "Bugzilla: %s: the answer leaves out the bug", label);
  return bugzilla_parse_bug (fields);
}

Bug *
bugzilla_read_bug (Tracker *tracker, BugId id, GError **error)
{
  Bugzilla *self = (Bugzilla *)tracker;
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, id);
  g_autoptr (Bug) bug = get_fields (self, number, error);
  if (bug == NULL && is_gone (self))
    {
      g_clear_error (error);
      return bug_new_inaccessible (id);
    }
  return bug != NULL && read_batch (self, &bug, 1, error) ? g_steal_pointer (&bug) : NULL;
}

gboolean
bugzilla_find_filed (Tracker *tracker, const char *token, BugId *out_id, gboolean *out_hidden, GError **error)
{
  Bugzilla *self = (Bugzilla *)tracker;
  g_autoptr (Bug) bug = get_fields (self, token, error);
  *out_id = bug != NULL ? bug->id : 0;
  *out_hidden = bug == NULL && self->code == CODE_HIDDEN_BUG;
  if (bug == NULL && !*out_hidden && self->code != CODE_BAD_ALIAS && self->code != CODE_NO_SUCH_BUG)
    return FALSE;
  g_clear_error (error);
  return TRUE;
}
