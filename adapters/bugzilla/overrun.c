#include "adapters/bugzilla/overrun.h"

#include "bot/util/error.h"

/* Setting a value twice does no harm, unlike sending a comment twice. */
#define ATTEMPTS 3

/* Fields that Bugzilla never changes of its own accord. */
static const char *const PLAIN_FIELDS[] = { "priority", "severity", "summary",          "whiteboard",
                                            "url",      "op_sys",   "platform",         "product",
                                            "version",  "deadline", "target_milestone", NULL };
static const char *const LIST_FIELDS[] = { "keywords", "groups", "depends_on", "blocks", "see_also", NULL };

static const char *
replaced_value (json_object *changes, const char *field)
{
  return json_get_string (json_get (changes, field), "removed");
}

/* Whether the write replaced another value than the one that regbot had just read. */
static gboolean
was_overrun (json_object *changes, const char *field, const char *as_read)
{
  const char *replaced = replaced_value (changes, field);
  return replaced != NULL && g_ascii_strcasecmp (replaced, as_read) != 0;
}

static void
put_back (json_object *repair, json_object *changes, const char *field)
{
  if (replaced_value (changes, field) != NULL)
    json_put_string (repair, field, replaced_value (changes, field));
}

/* A component goes back with the people who came with it. */
static void
repair_owners (json_object *repair, const Bug *bug, json_object *request, json_object *changes)
{
  gboolean moved = was_overrun (changes, "component", bug->component);
  if (moved)
    put_back (repair, changes, "component");
  if (moved || was_overrun (changes, "assigned_to", bug->assignee))
    put_back (repair, changes, "assigned_to");
  if (moved || json_get (request, "component") == NULL)
    put_back (repair, changes, "qa_contact");
}

static void
repair_status (json_object *repair, const Bug *bug, json_object *request, json_object *changes)
{
  gint64 original = json_get_int (json_get (changes, "dupe_of"), "removed");
  if (original != 0 && original != bug->dupe_of)
    json_put_int (repair, "dupe_of", original);
  else if (was_overrun (changes, "status", bug->status)
           || was_overrun (changes, "resolution", bug->resolution))
    {
      const char *status = replaced_value (changes, "status") ?: json_get_string (request, "status");
      if (status != NULL)
        json_put_string (repair, "status", status);
      if (g_strcmp0 (replaced_value (changes, "resolution"), "") != 0)
        put_back (repair, changes, "resolution");
    }
}

/* Asks to @verb the members of the reported list @items, but for those that regbot itself @asked to change.
 */
static void
reverse_items (json_object *reversal, const char *verb, const char *items, char *const *asked)
{
  g_auto (GStrv) names = g_strsplit (items ?: "", ", ", -1);
  for (char **name = names; *name != NULL; name++)
    if (names_find (asked, *name) == NULL)
      json_append_string (json_get (reversal, verb) ?: json_put_array (reversal, verb), *name);
}

static void
repair_list (json_object *repair, const char *field, json_object *asked, json_object *change)
{
  g_auto (GStrv) added = json_get_strings (asked, "add");
  g_auto (GStrv) removed = json_get_strings (asked, "remove");
  g_autoptr (json_object) reversal = json_object_new_object ();
  reverse_items (reversal, "add", json_get_string (change, "removed"), removed);
  reverse_items (reversal, "remove", json_get_string (change, "added"), added);
  if (json_object_object_length (reversal) > 0)
    json_put (repair, field, g_steal_pointer (&reversal));
}

static json_object *
repair_new (const Bug *bug, json_object *request, json_object *changes)
{
  json_object *repair = json_object_new_object ();
  repair_owners (repair, bug, request, changes);
  repair_status (repair, bug, request, changes);

  /* A site's own rules set its custom fields when a bug moves or closes. */
  gboolean may_trigger_rules =
      json_get (request, "component") || json_get (request, "status") || json_get (request, "dupe_of");
  json_object_object_foreach (changes, field, change)
    if (g_strv_contains (LIST_FIELDS, field))
      repair_list (repair, field, json_get (request, field), change);
    else if (g_strv_contains (PLAIN_FIELDS, field) || (g_str_has_prefix (field, "cf_") && !may_trigger_rules))
      put_back (repair, changes, field);
  return repair;
}

static gboolean
put_until_taken (Bugzilla *self, BugId bug, json_object *fields, GError **error)
{
  g_autofree char *path = g_strdup_printf ("bug/%" G_GINT64_FORMAT, bug);
  for (int attempt = 1;; attempt++)
    {
      g_autoptr (GError) failure = NULL;
      g_autoptr (json_object) answer =
          bugzilla_call (self, "PUT", path, fields, "bugs", "restoring", &failure);
      if (answer != NULL)
        return TRUE;
      if (attempt == ATTEMPTS || !error_is (failure, ERROR_TEMPORARY) || self->tracker.retry_after > 0)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
    }
}

/* Workflows lead from a closed status to few others, so the way back may be through reopening. */
static gboolean
reopen_if_needed (Bugzilla *self, const TrackerWrite *write, json_object *repair, json_object *changes,
                  GError **error)
{
  const char *present = json_get_string (json_get (changes, "status"), "added");
  const char *wanted = json_get_string (repair, "status");
  if (present == NULL || wanted == NULL || site_allows_transition (write->site, present, wanted))
    return TRUE;
  g_autoptr (json_object) reopening = json_object_new_object ();
  json_put_string (reopening, "status", site_reopen_status (write->site));
  return put_until_taken (self, write->bug->id, reopening, error);
}

char *
overrun_repair (Bugzilla *self, const TrackerWrite *write, json_object *request, json_object *changes)
{
  if (!json_object_is_type (changes, json_type_object))
    return NULL;
  g_autoptr (json_object) repair = repair_new (write->bug, request, changes);
  if (json_object_object_length (repair) == 0)
    return NULL;

  g_autoptr (GError) error = NULL;
  if (reopen_if_needed (self, write, repair, changes, &error)
      && put_until_taken (self, write->bug->id, repair, &error))
    return g_strdup_printf ("the write overran a person's change, so regbot put back %s",
                            json_format (repair));
  return g_strdup_printf (
      "the write overran a person's change; put back %s by hand, since regbot could not (%s)",
      json_format (repair), error->message);
}
