#include "bot/model/bug.h"

static const char *const STATE_NAMES[] = {
  "open", "fix-merged", "verified", "fixed", "duplicate", "declined"
};
static const char *const FIELD_NAMES[] = { "component",  "assignee", "status",
                                           "resolution", "keyword",  "needinfo" };

static char *
copy_or_empty (const char *text)
{
  return g_strdup (text != NULL ? text : "");
}

static void
comment_free (gpointer data)
{
  BugComment *comment = data;
  g_free (comment->author);
  g_free (comment->text);
  g_free (comment);
}

static void
change_free (gpointer data)
{
  BugChange *change = data;
  g_free (change->author);
  g_free (change->removed);
  g_free (change->added);
  g_free (change);
}

Bug *
bug_new_inaccessible (BugId id)
{
  Bug *bug = bug_from_json (NULL);
  bug->id = id;
  bug->restricted = TRUE;
  bug->state = BUG_DECLINED;
  return bug;
}

void
bug_free (Bug *bug)
{
  char *strings[] = { bug->summary, bug->product,        bug->component, bug->assignee,  bug->reporter,
                      bug->version, bug->target_release, bug->status,    bug->resolution };
  for (gsize i = 0; i < G_N_ELEMENTS (strings); i++)
    g_free (strings[i]);
  g_strfreev (bug->keywords);
  g_strfreev (bug->needinfo);
  g_strfreev (bug->pull_requests);
  g_array_unref (bug->depends_on);
  g_array_unref (bug->blocks);
  g_ptr_array_unref (bug->comments);
  g_ptr_array_unref (bug->history);
  g_free (bug);
}

GArray *
bug_ids_from_json (json_object *array)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (BugId));
  JSON_FOREACH (item, array)
    {
      BugId id = json_object_get_int64 (item);
      if (id > 0)
        g_array_append_val (ids, id);
    }
  return ids;
}

gboolean
bug_ids_contain (const GArray *ids, BugId id)
{
  for (guint i = 0; i < ids->len; i++)
    if (g_array_index (ids, BugId, i) == id)
      return TRUE;
  return FALSE;
}

json_object *
bug_to_json (const Bug *bug)
{
  json_object *fields = json_object_new_object ();
  json_put_int (fields, "id", bug->id);
  json_put_bool (fields, "accessible", bug->accessible);
  json_put_bool (fields, "restricted", bug->restricted);
  json_put_bool (fields, "opted_out", bug->opted_out);
  json_put_string (fields, "summary", bug->summary);
  json_put_string (fields, "product", bug->product);
  json_put_string (fields, "component", bug->component);
  json_put_string (fields, "assignee", bug->assignee);
  json_put_string (fields, "reporter", bug->reporter);
  json_put_string (fields, "version", bug->version);
  json_put_string (fields, "target_release", bug->target_release);
  json_put_string (fields, "state", bug_state_name (bug->state));
  json_put_string (fields, "status", bug->status);
  json_put_string (fields, "resolution", bug->resolution);
  json_put_nonzero (fields, "dupe_of", bug->dupe_of);
  json_put_nonzero (fields, "clone_of", bug->clone_of);
  json_put_time (fields, "created", bug->created);
  json_put_time (fields, "changed", bug->changed);
  json_put_time (fields, "state_since", bug->state_since);
  json_put_strings (fields, "keywords", bug->keywords);
  json_put_strings (fields, "needinfo", bug->needinfo);
  json_put_strings (fields, "pull_requests", bug->pull_requests);
  json_put (fields, "depends_on", json_from_ints (bug->depends_on));
  json_put (fields, "blocks", json_from_ints (bug->blocks));
  return fields;
}

/* An unknown name gives the first. */
static int
index_of (const char *name, const char *const *names, int count)
{
  for (int i = 0; i < count; i++)
    if (g_strcmp0 (name, names[i]) == 0)
      return i;
  return 0;
}

Bug *
bug_from_json (json_object *fields)
{
  Bug *bug = g_new0 (Bug, 1);
  bug->id = json_get_int (fields, "id");
  bug->accessible = json_get_bool (fields, "accessible");
  bug->restricted = json_get_bool (fields, "restricted");
  bug->opted_out = json_get_bool (fields, "opted_out");
  bug->summary = copy_or_empty (json_get_string (fields, "summary"));
  bug->product = copy_or_empty (json_get_string (fields, "product"));
  bug->component = copy_or_empty (json_get_string (fields, "component"));
  bug->assignee = copy_or_empty (json_get_string (fields, "assignee"));
  bug->reporter = copy_or_empty (json_get_string (fields, "reporter"));
  bug->version = copy_or_empty (json_get_string (fields, "version"));
  bug->target_release = copy_or_empty (json_get_string (fields, "target_release"));
  bug->state = index_of (json_get_string (fields, "state"), STATE_NAMES, G_N_ELEMENTS (STATE_NAMES));
  bug->status = copy_or_empty (json_get_string (fields, "status"));
  bug->resolution = copy_or_empty (json_get_string (fields, "resolution"));
  bug->dupe_of = json_get_int (fields, "dupe_of");
  bug->clone_of = json_get_int (fields, "clone_of");
  bug->created = json_get_time (fields, "created");
  bug->changed = json_get_time (fields, "changed");
  bug->state_since = json_get_time (fields, "state_since");
  bug->keywords = json_get_strings (fields, "keywords");
  bug->needinfo = json_get_strings (fields, "needinfo");
  bug->pull_requests = json_get_strings (fields, "pull_requests");
  bug->depends_on = bug_ids_from_json (json_get (fields, "depends_on"));
  bug->blocks = bug_ids_from_json (json_get (fields, "blocks"));
  bug->comments = g_ptr_array_new_with_free_func (comment_free);
  bug->history = g_ptr_array_new_with_free_func (change_free);
  return bug;
}

void
bug_add_comment (Bug *bug, const BugComment *comment)
{
  BugComment *copy = g_memdup2 (comment, sizeof *comment);
  copy->author = copy_or_empty (comment->author);
  copy->text = copy_or_empty (comment->text);
  g_ptr_array_add (bug->comments, copy);
}

void
bug_add_change (Bug *bug, const BugChange *change)
{
  BugChange *copy = g_memdup2 (change, sizeof *change);
  copy->author = copy_or_empty (change->author);
  copy->removed = copy_or_empty (change->removed);
  copy->added = copy_or_empty (change->added);
  g_ptr_array_add (bug->history, copy);
}

gboolean
bug_is_open (const Bug *bug)
{
  return bug->state < BUG_FIXED;
}

const char *
names_find (char *const *names, const char *name)
{
  for (; names != NULL && name != NULL && *names != NULL; names++)
    if (g_ascii_strcasecmp (*names, name) == 0)
      return *names;
  return NULL;
}

gboolean
bug_has_keyword (const Bug *bug, const char *keyword)
{
  return names_find (bug->keywords, keyword) != NULL;
}

static gboolean
points_at (const Bug *from, BugId id)
{
  return from->clone_of == id || bug_ids_contain (from->depends_on, id) || bug_ids_contain (from->blocks, id);
}

gboolean
bug_is_related (const Bug *bug, const Bug *other)
{
  return points_at (bug, other->id) || points_at (other, bug->id)
         || (bug->clone_of != 0 && bug->clone_of == other->clone_of);
}

const char *
bug_state_name (BugState state)
{
  return STATE_NAMES[state];
}

const char *
bug_field_name (BugField field)
{
  return FIELD_NAMES[field];
}

BugField
bug_field_from_name (const char *name)
{
  return index_of (name, FIELD_NAMES, G_N_ELEMENTS (FIELD_NAMES));
}
