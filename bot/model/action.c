#include "bot/model/action.h"

#include "bot/util/error.h"

static const char *const KIND_NAMES[ACTION_KIND_COUNT + 1] = {
  "comment", "impact",   "reassign",        "duplicate", "reopen", "verified", "not-fixed",
  "file",    "keywords", "keyword-removal", "needinfo",  "report", "undo"
};
static const char *const STATE_NAMES[ACTION_STATE_COUNT + 1] = { "planned", "proposed", "approved",
                                                                 "held",    "sending",  "done",
                                                                 "failed",  "rejected", "undone",
                                                                 "dropped", "withdrawn" };

static const struct
{
  const char *key;
  gsize offset;
} EDIT_STRINGS[] = {
  { "summary", offsetof (BugEdit, summary) },
  { "product", offsetof (BugEdit, product) },
  { "version", offsetof (BugEdit, version) },
  { "component", offsetof (BugEdit, component) },
  { "assignee", offsetof (BugEdit, assignee) },
  { "status", offsetof (BugEdit, status) },
  { "resolution", offsetof (BugEdit, resolution) },
  { "needinfo", offsetof (BugEdit, needinfo) },
  { "clear_needinfo", offsetof (BugEdit, clear_needinfo) },
};

Action *
action_new (ActionKind kind, BugId bug, const char *key)
{
  Action *action = g_new0 (Action, 1);
  action->kind = kind;
  action->bug = bug;
  action->key = g_strdup (key);
  action->mentions = bug_ids_from_json (NULL);
  return action;
}

Action *
action_copy_plan (const Action *action)
{
  Action *copy = action_new (action->kind, action->bug, action->key);
  g_autoptr (json_object) edit = bug_edit_to_json (&action->edit);
  bug_edit_from_json (edit, &copy->edit);
  copy->cluster = g_strdup (action->cluster);
  copy->reason = g_strdup (action->reason);
  copy->text = g_strdup (action->text);
  copy->facts = json_object_get (action->facts);
  copy->needs_approval = action->needs_approval;
  copy->watched = action->watched;
  if (action->mentions != NULL)
    g_array_append_vals (copy->mentions, action->mentions->data, action->mentions->len);
  return copy;
}

void
action_free (Action *action)
{
  char *strings[] = { action->key,  action->cluster,      action->reason,     action->text,
                      action->note, action->requested_by, action->approved_by };
  for (gsize i = 0; i < G_N_ELEMENTS (strings); i++)
    g_free (strings[i]);
  bug_edit_clear (&action->edit);
  json_object_put (action->facts);
  json_object_put (action->before);
  g_array_unref (action->mentions);
  g_free (action);
}

const char *
action_kind_name (ActionKind kind)
{
  return KIND_NAMES[kind];
}

const char *
action_state_name (ActionState state)
{
  return STATE_NAMES[state];
}

static gboolean
parse_name (const char *name, const char *const *names, const char *noun, int *out_index, GError **error)
{
  for (*out_index = 0; names[*out_index] != NULL; ++*out_index)
    if (g_ascii_strcasecmp (name, names[*out_index]) == 0)
      return TRUE;
  g_autofree char *choices = g_strjoinv (", ", (char **)names);
  return fail_with (error, ERROR_USAGE, "'%s' is not a %s of action; use one of %s", name, noun, choices);
}

gboolean
action_kind_parse (const char *name, ActionKind *out_kind, GError **error)
{
  int index = 0;
  gboolean known = parse_name (name, KIND_NAMES, "kind", &index, error);
  *out_kind = index;
  return known;
}

gboolean
action_state_parse (const char *name, ActionState *out_state, GError **error)
{
  int index = 0;
  gboolean known = parse_name (name, STATE_NAMES, "state", &index, error);
  *out_state = index;
  return known;
}

gboolean
action_is_waiting (const Action *action)
{
  return action->state <= ACTION_HELD;
}

void
action_set_state (Action *action, ActionState state, const char *note)
{
  char *copy = g_strdup (note);
  g_free (action->note);
  action->note = copy;
  action->state = state;
}

json_object *
action_to_json (const Action *action)
{
  json_object *json = json_object_new_object ();
  json_put_int (json, "id", action->id);
  json_put_string (json, "kind", action_kind_name (action->kind));
  json_put_string (json, "state", action_state_name (action->state));
  json_put_nonzero (json, "bug", action->bug);
  if (action->kind == ACTION_DUPLICATE)
    json_put_int (json, "target", action->edit.dupe_of);
  else
    json_put_string (json, "target", action->kind != ACTION_UNDO ? action->edit.component : NULL);
  json_put_string (json, "cluster", action->cluster);
  json_put_string (json, "reason", action->reason);
  json_put_string (json, "text", action->text);
  json_put (json, "changes", bug_edit_to_json (&action->edit));
  json_put_string (json, "note", action->note);
  json_put_string (json, "key", action->key);
  json_put_string (json, "requested_by", action->requested_by);
  json_put_string (json, "approved_by", action->approved_by);
  json_put_time (json, "planned", action->planned);
  json_put_time (json, "sent", action->sent);
  json_put_nonzero (json, "filed", action->filed);
  json_put_nonzero (json, "undoes", action->undoes);
  return json;
}

void
bug_edit_clear (BugEdit *edit)
{
  for (gsize i = 0; i < G_N_ELEMENTS (EDIT_STRINGS); i++)
    g_free (G_STRUCT_MEMBER (char *, edit, EDIT_STRINGS[i].offset));
  g_strfreev (edit->add_keywords);
  g_strfreev (edit->remove_keywords);
  *edit = (BugEdit){ 0 };
}

json_object *
bug_edit_to_json (const BugEdit *edit)
{
  json_object *members = json_object_new_object ();
  for (gsize i = 0; i < G_N_ELEMENTS (EDIT_STRINGS); i++)
    {
      const char *value = G_STRUCT_MEMBER (char *, edit, EDIT_STRINGS[i].offset);
      if (value != NULL)
        json_put_string (members, EDIT_STRINGS[i].key, value);
    }
  if (edit->reopen)
    json_put_bool (members, "reopen", TRUE);
  if (edit->dupe_of != 0)
    json_put_int (members, "dupe_of", edit->dupe_of);
  if (edit->add_keywords != NULL && edit->add_keywords[0] != NULL)
    json_put_strings (members, "add_keywords", edit->add_keywords);
  if (edit->remove_keywords != NULL && edit->remove_keywords[0] != NULL)
    json_put_strings (members, "remove_keywords", edit->remove_keywords);
  return members;
}

void
bug_edit_from_json (json_object *members, BugEdit *out_edit)
{
  for (gsize i = 0; i < G_N_ELEMENTS (EDIT_STRINGS); i++)
    G_STRUCT_MEMBER (char *, out_edit, EDIT_STRINGS[i].offset) =
        g_strdup (json_get_string (members, EDIT_STRINGS[i].key));
  out_edit->reopen = json_get_bool (members, "reopen");
  out_edit->dupe_of = json_get_int (members, "dupe_of");
  out_edit->add_keywords = json_get_strings (members, "add_keywords");
  out_edit->remove_keywords = json_get_strings (members, "remove_keywords");
}

gboolean
bug_edit_is_empty (const BugEdit *edit)
{
  g_autoptr (json_object) members = bug_edit_to_json (edit);
  return json_object_object_length (members) == 0;
}
