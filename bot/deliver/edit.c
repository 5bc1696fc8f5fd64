#include "bot/deliver/edit.h"

#include "bot/util/error.h"

static void
clear_if (gboolean condition, char **value)
{
  if (condition)
    g_clear_pointer (value, g_free);
}

static void
keep_keywords (GStrv *keywords, const Bug *bug, Site *site, gboolean that_bug_has)
{
  g_autoptr (GStrvBuilder) kept = g_strv_builder_new ();
  for (char **keyword = *keywords; keyword != NULL && *keyword != NULL; keyword++)
    if (site_has_keyword (site, *keyword) && (bug != NULL && bug_has_keyword (bug, *keyword)) == that_bug_has)
      g_strv_builder_add (kept, *keyword);
  g_strfreev (*keywords);
  *keywords = g_strv_builder_end (kept);
}

static void
replace (char **value, const char *replacement)
{
  char *copy = g_strdup (replacement);
  g_free (*value);
  *value = copy;
}

static void
fit_to_bug (BugEdit *edit, const Bug *bug, Site *site)
{
  clear_if (edit->component != NULL && g_ascii_strcasecmp (edit->component, bug->component) == 0,
            &edit->component);
  clear_if (edit->component == NULL && g_strcmp0 (edit->assignee, bug->assignee) == 0, &edit->assignee);
  clear_if (edit->resolution == NULL && g_strcmp0 (edit->status, bug->status) == 0, &edit->status);
  clear_if (g_strcmp0 (edit->needinfo, "") == 0 || names_find (bug->needinfo, edit->needinfo) != NULL
                || !site_has_needinfo (site, bug->product, bug->component),
            &edit->needinfo);
  clear_if (names_find (bug->needinfo, edit->clear_needinfo) == NULL, &edit->clear_needinfo);
  edit->reopen &= bug->state != BUG_OPEN;
  if (edit->dupe_of == bug->dupe_of)
    edit->dupe_of = 0;
}

gboolean
edit_fit (BugEdit *edit, const Bug *bug, Site *site, GError **error)
{
  const char *product = bug != NULL ? bug->product : edit->product;
  keep_keywords (&edit->add_keywords, bug, site, FALSE);
  keep_keywords (&edit->remove_keywords, bug, site, TRUE);
  if (bug != NULL)
    fit_to_bug (edit, bug, site);
  else if (product != NULL)
    replace (&edit->version, site_find_version (site, product, edit->version));
  if (edit->component == NULL || product == NULL)
    return TRUE;

  const char *component = site_find_component (site, product, edit->component);
  if (component == NULL)
    return fail_with (error, ERROR_DENIED, "'%s' has no component '%s'", product, edit->component);
  replace (&edit->component, component);
  return TRUE;
}

static gboolean
changes_status (const BugEdit *edit)
{
  return edit->reopen || edit->status != NULL || edit->resolution != NULL || edit->dupe_of != 0;
}

static gboolean
overlap (char *const *some, char *const *others)
{
  for (; some != NULL && *some != NULL; some++)
    if (names_find (others, *some) != NULL)
      return TRUE;
  return FALSE;
}

static void
append_names (GStrv *names, char *const *more)
{
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();
  if (*names != NULL)
    g_strv_builder_addv (all, (const char **)*names);
  for (; more != NULL && *more != NULL; more++)
    if (names_find (*names, *more) == NULL)
      g_strv_builder_add (all, *more);
  g_strfreev (*names);
  *names = g_strv_builder_end (all);
}

gboolean
edit_merge (BugEdit *sum, const BugEdit *edit)
{
  if ((changes_status (sum) && changes_status (edit)) || (sum->component && edit->component)
      || (sum->assignee && edit->assignee) || (sum->clear_needinfo && edit->clear_needinfo)
      || (sum->needinfo && edit->needinfo && !g_str_equal (sum->needinfo, edit->needinfo))
      || overlap (sum->add_keywords, edit->remove_keywords)
      || overlap (sum->remove_keywords, edit->add_keywords))
    return FALSE;

  append_names (&sum->add_keywords, edit->add_keywords);
  append_names (&sum->remove_keywords, edit->remove_keywords);
  g_autoptr (json_object) members = bug_edit_to_json (edit);
  g_autoptr (json_object) earlier = bug_edit_to_json (sum);
  json_merge (members, earlier);
  bug_edit_clear (sum);
  bug_edit_from_json (members, sum);
  return TRUE;
}

json_object *
edit_snapshot (const Bug *bug)
{
  json_object *snapshot = bug_to_json (bug);
  json_object_object_del (snapshot, "summary"); /* it would outlast the bug's restriction */
  json_put_int (snapshot, "history_length", bug->history->len);
  return snapshot;
}

/* Of keywords and needinfo, an edit is concerned only with its own. */
static guint
watched_fields (const Action *action)
{
  const BugEdit *edit = &action->edit;
  return action->watched | (edit->component ? WATCH (BUG_FIELD_COMPONENT) : 0)
         | (edit->component || edit->assignee ? WATCH (BUG_FIELD_ASSIGNEE) : 0)
         | (changes_status (edit) ? WATCH (BUG_FIELD_STATUS) | WATCH (BUG_FIELD_RESOLUTION) : 0);
}

static gboolean
concerns (const Action *action, const BugChange *change)
{
  const BugEdit *edit = &action->edit;
  const char *value = *change->added != '\0' ? change->added : change->removed;
  if (watched_fields (action) & WATCH (change->field))
    return TRUE;
  if (change->field == BUG_FIELD_KEYWORD)
    return names_find (edit->add_keywords, value) != NULL
           || names_find (edit->remove_keywords, value) != NULL;
  return change->field == BUG_FIELD_NEEDINFO && g_strcmp0 (edit->needinfo, value) == 0;
}

const char *
edit_find_change_by_people (const Action *action, const Bug *bug)
{
  for (gint64 i = json_get_int (action->before, "history_length"); i < bug->history->len; i++)
    {
      const BugChange *change = bug->history->pdata[i];
      if (!change->by_bot && concerns (action, change))
        return bug_field_name (change->field);
    }
  return NULL;
}

const char *
edit_find_any_change (const Action *action, const Bug *bug)
{
  if (action->before == NULL)
    return NULL;

  g_autoptr (Bug) before = bug_from_json (action->before);
  guint watched = watched_fields (action) | (action->edit.needinfo ? WATCH (BUG_FIELD_ASSIGNEE) : 0);
  const char *const values[][2] = {
    [BUG_FIELD_COMPONENT] = { before->component, bug->component },
    [BUG_FIELD_ASSIGNEE] = { before->assignee, bug->assignee },
    [BUG_FIELD_STATUS] = { before->status, bug->status },
    [BUG_FIELD_RESOLUTION] = { before->resolution, bug->resolution },
  };
  for (BugField field = 0; field < G_N_ELEMENTS (values); field++)
    if ((watched & WATCH (field)) && !g_str_equal (values[field][0], values[field][1]))
      return bug_field_name (field);
  if (action->requested_by == NULL && action->kind != ACTION_REPORT
      && bug_is_open (before) != bug_is_open (bug))
    return bug_field_name (BUG_FIELD_STATUS);
  return edit_find_change_by_people (action, bug);
}

/* Workflows do not lead back to every status, so the nearest one may have to do. */
static void
restore_status (const Bug *before, const Bug *bug, Site *site, BugEdit *edit)
{
  gboolean reachable = site_allows_transition (site, bug->status, before->status);
  if (before->dupe_of != 0)
    edit->dupe_of = before->dupe_of;
  else if (bug_is_open (before))
    edit->status = g_strdup (reachable ? before->status : site_reopen_status (site));
  else
    {
      edit->status = g_strdup (reachable ? before->status : site_close_status (site));
      edit->resolution = g_strdup (before->resolution);
    }
}

void
edit_reverse (const Action *action, const Bug *bug, Site *site, BugEdit *out_edit)
{
  const BugEdit *done = &action->edit;
  if (action->kind == ACTION_FILE)
    {
      out_edit->status = g_strdup (site_close_status (site));
      out_edit->resolution = g_strdup (site_decline_resolution (site));
      return;
    }

  g_autoptr (Bug) before = bug_from_json (action->before);
  if (done->component != NULL)
    out_edit->component = g_strdup (before->component);
  if ((done->component != NULL || done->assignee != NULL) && *before->assignee != '\0')
    out_edit->assignee = g_strdup (before->assignee);
  if (changes_status (done))
    restore_status (before, bug, site, out_edit);
  out_edit->add_keywords = g_strdupv (done->remove_keywords);
  out_edit->remove_keywords = g_strdupv (done->add_keywords);
  out_edit->clear_needinfo = g_strdup (done->needinfo);
}
