/* Writing: one PUT holds the comment and every field change, since Bugzilla takes all of it or none. */
#include "adapters/bugzilla/overrun.h"
#include "adapters/bugzilla/rest.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#define MAX_SUMMARY_CHARACTERS 255

/* A member of the request, the change that it must bring, and the changes that may come with it. */
static const struct
{
  const char *asked, *reported, *side_effects[6];
} EFFECTS[] = {
  { "component", "component", { "assigned_to", "qa_contact", "sub_component", "flagtypes.name" } },
  { "assigned_to", "assigned_to" },
  { "status", "status", { "resolution", "dupe_of", "is_confirmed", "remaining_time", "cf_last_closed" } },
  { "dupe_of", "dupe_of", { "status", "resolution", "is_confirmed", "remaining_time", "cf_last_closed" } },
  { "keywords", "keywords" },
  { "flags", "flagtypes.name" },
};

static void
add_needinfo_request (json_object *flags, const char *person)
{
  json_object *flag = json_append_object (flags);
  json_put_string (flag, "name", "needinfo");
  json_put_string (flag, "status", "?");
  json_put_string (flag, "requestee", person);
  json_put_bool (flag, "new", TRUE); /* else it takes over someone else's request */
}

/* Clearing by name is refused when there are several requests, so this looks up the flag's id. */
static gboolean
add_needinfo_clearing (Bugzilla *self, json_object *flags, BugId bug, const char *person, GError **error)
{
  g_autofree char *path = g_strdup_printf ("bug/%" G_GINT64_FORMAT "?include_fields=flags", bug);
  g_autoptr (json_object) answer = bugzilla_get (self, path, "bugs", "reading a bug's flags", error);
  JSON_FOREACH (flag, json_get (json_at (json_get (answer, "bugs"), 0), "flags"))
    if (g_strcmp0 (json_get_string (flag, "name"), "needinfo") == 0
        && g_strcmp0 (json_get_string (flag, "requestee"), person) == 0
        && names_find ((char *[]){ (char *)self->config->user, NULL }, json_get_string (flag, "setter")))
      {
        json_object *clearing = json_append_object (flags);
        json_put_int (clearing, "id", json_get_int (flag, "id"));
        json_put_string (clearing, "status", "X");
      }
  return answer != NULL;
}

static void
put_if_set (json_object *object, const char *key, const char *value)
{
  if (value != NULL)
    json_put_string (object, key, value);
}

static void
put_keywords (json_object *body, const char *verb, char *const *keywords)
{
  if (keywords == NULL || keywords[0] == NULL)
    return;
  json_object *changes = json_get (body, "keywords");
  json_put_strings (changes != NULL ? changes : json_put_object (body, "keywords"), verb, keywords);
}

static void
put_text (json_object *object, const char *key, const TrackerWrite *write)
{
  const char *opening = json_get_bool (write->site, "is_mozilla") ? MARKDOWN_OFF : "";
  g_autofree char *text = g_strconcat (opening, write->text, NULL);
  json_put_string (object, key, text);
}

static json_object *
update_body (Bugzilla *self, const TrackerWrite *write, GError **error)
{
  const BugEdit *edit = write->edit;
  g_autoptr (json_object) body = json_object_new_object ();
  put_text (json_put_object (body, "comment"), "body", write);

  put_if_set (body, "component", edit->component);
  put_if_set (body, "assigned_to", edit->assignee);
  if (edit->component != NULL && !bugzilla_put_qa_contact (self, body, write->bug, edit->component, error))
    return NULL;
  if (edit->component != NULL && edit->assignee == NULL)
    json_put_bool (body, "reset_assigned_to", TRUE);
  put_if_set (body, "status", edit->reopen ? site_reopen_status (write->site) : edit->status);
  put_if_set (body, "resolution", edit->resolution);
  if (edit->dupe_of != 0)
    json_put_int (body, "dupe_of", edit->dupe_of);
  put_keywords (body, "add", edit->add_keywords);
  put_keywords (body, "remove", edit->remove_keywords);

  g_autoptr (json_object) flags = json_object_new_array ();
  if (edit->needinfo != NULL)
    add_needinfo_request (flags, edit->needinfo);
  if (edit->clear_needinfo != NULL
      && !add_needinfo_clearing (self, flags, write->bug->id, edit->clear_needinfo, error))
    return NULL;
  if (json_length (flags) > 0)
    json_put (body, "flags", g_steal_pointer (&flags));
  return g_steal_pointer (&body);
}

static gboolean
was_asked_for (json_object *body, const char *field)
{
  for (gsize i = 0; i < G_N_ELEMENTS (EFFECTS); i++)
    if (json_get (body, EFFECTS[i].asked) != NULL
        && (g_str_equal (field, EFFECTS[i].reported) || g_strv_contains (EFFECTS[i].side_effects, field)))
      return TRUE;
  return g_str_equal (field, "cc");
}

/* Bugzilla ignores what it does not know, and overlapping writes can undo each other's fields. */
static char *
find_surprise (json_object *body, json_object *changes)
{
  if (!json_object_is_type (changes, json_type_object))
    return NULL;

  g_autoptr (GString) surprise = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (EFFECTS); i++)
    if (json_get (body, EFFECTS[i].asked) != NULL && json_get (changes, EFFECTS[i].reported) == NULL)
      g_string_append_printf (surprise, "; %s did not change", EFFECTS[i].asked);
  json_object_object_foreach (changes, field, change)
    if (!was_asked_for (body, field))
      g_string_append_printf (surprise, "; %s changed unasked: %s", field, json_format (change));
  return surprise->len > 0 ? g_strdup (surprise->str + strlen ("; ")) : NULL;
}

static WriteOutcome
update_bug (Bugzilla *self, const TrackerWrite *write, TrackerReceipt *out_receipt, GError **error)
{
  g_autoptr (json_object) body = update_body (self, write, error);
  if (body == NULL)
    return WRITE_NOT_MADE;

  g_autofree char *path = g_strdup_printf ("bug/%" G_GINT64_FORMAT, write->bug->id);
  g_autofree char *label = g_strdup_printf ("writing to bug %" G_GINT64_FORMAT, write->bug->id);
  g_autoptr (json_object) answer = bugzilla_call (self, "PUT", path, body, "bugs", label, error);
  if (answer == NULL)
    return self->outcome;
  json_object *result = json_at (json_get (answer, "bugs"), 0);
  if (json_get_int (result, "id") != write->bug->id)
    {
      g_set_error (error, REGBOT_ERROR, ERROR_TEMPORARY, "Bugzilla: %s: the answer leaves out the bug",
                   label);
      return WRITE_UNKNOWN;
    }
  g_autofree char *surprise = find_surprise (body, json_get (result, "changes"));
  g_autofree char *repair = overrun_repair (self, write, body, json_get (result, "changes"));
  out_receipt->surprise =
      surprise && repair ? g_strjoin ("; ", surprise, repair, NULL) : g_strdup (surprise ?: repair);
  return WRITE_DONE;
}

static json_object *
creation_body (const Bugzilla *self, const TrackerWrite *write)
{
  const BugEdit *edit = write->edit;
  g_autofree char *summary = text_shorten (edit->summary, MAX_SUMMARY_CHARACTERS);
  json_object *body = json_object_new_object ();
  json_put_string (body, "op_sys", "All");
  json_put_string (body, "platform", "All");
  if (json_get_bool (write->site, "is_mozilla"))
    json_put_string (body, "type", "defect");
  put_if_set (body, "version", edit->version);
  put_if_set (body, "severity", json_get_string (write->site, "severity"));
  json_merge (body, self->config->new_bug_fields);
  json_put_string (body, "product", edit->product);
  json_put_string (body, "component", edit->component);
  json_put_string (body, "summary", summary);
  put_text (body, "description", write);
  json_put_string (body, "alias", write->token);
  if (edit->add_keywords != NULL && edit->add_keywords[0] != NULL)
    json_put_strings (body, "keywords", edit->add_keywords);
  return body;
}

static WriteOutcome
file_bug (Bugzilla *self, const TrackerWrite *write, TrackerReceipt *out_receipt, GError **error)
{
  g_autoptr (json_object) body = creation_body (self, write);
  g_autoptr (json_object) answer = bugzilla_call (self, "POST", "bug", body, "id", "filing a bug", error);
  out_receipt->filed = json_get_int (answer, "id");
  /* A taken alias means that an earlier attempt arrived after all. The next pass finds its bug. */
  return self->code == CODE_ALIAS_TAKEN ? WRITE_UNKNOWN : self->outcome;
}

WriteOutcome
bugzilla_write (Tracker *tracker, const TrackerWrite *write, TrackerReceipt *out_receipt, GError **error)
{
  return (write->bug != NULL ? update_bug : file_bug) ((Bugzilla *)tracker, write, out_receipt, error);
}
