/* A bug that moves gets its new component's QA contact, and gets its own again if the move is taken back. */
#include "adapters/bugzilla/rest.h"

static gboolean
takes_back_own_move (const Bug *bug, const char *component)
{
  for (guint i = bug->history->len; i-- > 0;)
    {
      const BugChange *change = bug->history->pdata[i];
      if (change->field == BUG_FIELD_COMPONENT)
        return change->by_bot && g_ascii_strcasecmp (change->removed, component) == 0;
    }
  return FALSE;
}

static json_object *
find_change (json_object *entry, const char *field)
{
  JSON_FOREACH (change, json_get (entry, "changes"))
    if (g_strcmp0 (json_get_string (change, "field_name"), field) == 0)
      return change;
  return NULL;
}

/* The QA contact that the last move replaced; NULL if it replaced none, or someone has set one since. */
static const char *
replaced_contact (json_object *history)
{
  for (gsize i = json_length (history); i-- > 0;)
    {
      json_object *contact = find_change (json_at (history, i), "qa_contact");
      if (find_change (json_at (history, i), "component") != NULL)
        return json_get_string (contact, "removed");
      if (contact != NULL)
        return NULL;
    }
  return NULL;
}

gboolean
bugzilla_put_qa_contact (Bugzilla *self, json_object *body, const Bug *bug, const char *component,
                         GError **error)
{
  if (!takes_back_own_move (bug, component))
    {
      json_put_bool (body, "reset_qa_contact", TRUE);
      return TRUE;
    }

  g_autofree char *path = g_strdup_printf ("bug/%" G_GINT64_FORMAT "/history", bug->id);
  g_autoptr (json_object) answer = bugzilla_get (self, path, "bugs", "reading a bug's history", error);
  const char *contact = replaced_contact (json_get (json_at (json_get (answer, "bugs"), 0), "history"));
  if (contact != NULL)
    json_put_string (body, "qa_contact", contact);
  return answer != NULL;
}
