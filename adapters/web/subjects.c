/* The pages of one bug or cluster. */
#include "bot/views/subjects.h"
#include "adapters/web/charts.h"
#include "adapters/web/linked_text.h"
#include "adapters/web/visit.h"
#include "bot/util/error.h"
#include "bot/views/actions.h"
#include "bot/views/restricted.h"
#include "bot/views/runs.h"

#define PAGE_ROWS 200
#define MAX_ACTIONS "20"

/* Puts the heading as `subject`, and lends the cluster's id from there. */
static gboolean
subject_read (const Visit *visit, Subject *out_subject, GError **error)
{
  gboolean is_bug = g_str_equal (json_get_string (visit->view, "section"), "bugs");
  *out_subject = (Subject){ .cluster = is_bug ? NULL : visit->name };
  if (is_bug && !restricted_read_bug (visit->bot, visit->name, &out_subject->bug, NULL))
    return fail_with (error, ERROR_NOT_FOUND, "bug %s is unknown or restricted", visit->name);

  json_object *heading = subject_heading_view (visit->bot, *out_subject, error);
  out_subject->cluster = json_get_string (heading, "cluster");
  return visit_put (visit, "subject", heading);
}

/* The statement has its questions at the margin and their answers indented:
 * [{text, parts, heading, quoted}]. */
static json_object *
outline_new (json_object *facts)
{
  g_autoptr (json_object) targets = link_targets_new (facts);
  json_object *outline = json_object_new_array ();
  g_auto (GStrv) lines = g_strsplit (json_get_string (facts, "statement"), "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    {
      const char *text = *line + strspn (*line, " ");
      if (*text == '\0')
        continue;
      gboolean quoted = g_str_has_prefix (text, "> ");
      json_object *entry = json_append_object (outline);
      json_put_string (entry, "text", quoted ? text + strlen ("> ") : text);
      json_put_bool (entry, "heading", text == *line);
      json_put_bool (entry, "quoted", quoted);
      linked_text_put (entry, "text", quoted ? NULL : targets);
    }
  return outline;
}

static json_object *
release_tabs_new (json_object *facts)
{
  json_object *tabs = json_object_new_array ();
  JSON_FOREACH (release, json_get (facts, "releases"))
    {
      const char *name = json_object_get_string (release);
      if (name == NULL || *name == '\0')
        continue;
      json_object *tab = json_append_object (tabs);
      json_put_string (tab, "name", name);
      json_put_bool (tab, "current", g_strcmp0 (name, json_get_string (facts, "release")) == 0);
    }
  return tabs;
}

static gboolean
put_measurements (const Visit *visit, GError **error)
{
  Subject subject;
  if (!subject_read (visit, &subject, error))
    return FALSE;
  json_object *facts = subject_impact_view (visit->bot, subject, visit_parameter (visit, "release"), error);
  if (!visit_put (visit, "facts", facts))
    return FALSE;

  json_put (facts, "statement", outline_new (facts));
  json_put (facts, "release_tabs", release_tabs_new (facts));
  json_put (facts, "chart", chart_of_series (json_get (facts, "series")));
  return TRUE;
}

gboolean
bug_page (const Visit *visit, GError **error)
{
  return put_measurements (visit, error)
         && visit_call (visit, "actions", error, "actions", "bug", visit->name, "limit", MAX_ACTIONS);
}

gboolean
cluster_page (const Visit *visit, GError **error)
{
  if (!put_measurements (visit, error)
      || !visit_call (visit, "details", error, "cluster", "cluster", visit->name, "limit", "1"))
    return FALSE;
  const char *id = json_get_string (json_get (visit->view, "subject"), "cluster");
  json_object *filings = cluster_actions_view (visit->bot, id, error);
  gboolean has_open_filing = FALSE;
  JSON_FOREACH (filing, filings)
    {
      linked_comment_put (visit->bot, filing);
      has_open_filing |= json_get_bool (filing, "waiting");
    }
  json_put_bool (visit->view, "has_open_filing", has_open_filing);
  return visit_put (visit, "filings", filings);
}

gboolean
suspects_page (const Visit *visit, GError **error)
{
  Subject subject;
  return subject_read (visit, &subject, error)
         && visit_call (visit, "suspects", error, "suspects", "bug", visit->name, "release",
                        visit_parameter (visit, "release"));
}

gboolean
subject_runs_page (const Visit *visit, GError **error)
{
  Subject subject;
  Paging paging;
  if (!subject_read (visit, &subject, error) || !paging_read (visit, PAGE_ROWS, &paging, error))
    return FALSE;

  LinkFilter filter = { .until = visit->bot->now,
                        .release = visit_parameter (visit, "release"),
                        .job = visit_parameter (visit, "job"),
                        .limit = paging.limit };
  g_autoptr (json_object) runs =
      subject_runs_view (visit->bot, subject, filter, visit_parameter (visit, "all") != NULL, error);
  if (runs == NULL)
    return FALSE;
  json_merge (visit->view, runs);
  paging_apply (visit, &paging, "runs");
  return TRUE;
}
