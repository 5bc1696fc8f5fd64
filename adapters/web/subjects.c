/* The pages of one bug or cluster. */
#include "adapters/web/charts.h"
#include "adapters/web/views.h"
#include "bot/commands/link_view.h"
#include "bot/facts/impact.h"
#include "bot/facts/subject_facts.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_runs.h"
#include "bot/util/error.h"

#define MAX_RUNS 200
#define MAX_ACTIONS "20"

/* Puts {bug, cluster, summary} as `subject`, and lends the cluster's id from there. A restricted bug reads
 * exactly like an unknown one. */
static gboolean
subject_read (const Visit *visit, Subject *out_subject, GError **error)
{
  Bot *bot = visit->bot;
  json_object *heading = json_put_object (visit->view, "subject");
  *out_subject = (Subject){ 0 };
  if (g_str_equal (json_get_string (visit->view, "section"), "bugs"))
    {
      if (!g_ascii_string_to_signed (visit->name, 10, 1, G_MAXINT64, &out_subject->bug, NULL)
          || !bot_may_show_bug (bot, out_subject->bug))
        return fail_with (error, ERROR_NOT_FOUND, "bug %s is unknown or restricted", visit->name);
      put_bug_heading (bot, heading, out_subject->bug);
      return TRUE;
    }

  g_autoptr (Cluster) cluster = store_cluster_get (bot->store, visit->name, bot->now, error);
  if (cluster == NULL)
    return FALSE;
  json_put_string (heading, "cluster", cluster->id);
  json_put_string (heading, "summary", cluster->title);
  out_subject->cluster = json_get_string (heading, "cluster");
  return TRUE;
}

/* The statement has its questions at the margin and their answers indented: [{text, heading, quoted}]. */
static json_object *
outline_new (const char *statement)
{
  json_object *outline = json_object_new_array ();
  g_auto (GStrv) lines = g_strsplit (statement, "\n", -1);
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
    }
  return outline;
}

static json_object *
release_tabs_new (const Assessment *assessment)
{
  json_object *tabs = json_object_new_array ();
  for (char **release = assessment->releases; *release != NULL; release++)
    if (**release != '\0')
      {
        json_object *tab = json_append_object (tabs);
        json_put_string (tab, "name", *release);
        json_put_bool (tab, "current", g_str_equal (*release, assessment->release));
      }
  return tabs;
}

/* One assessment serves the whole page, where `bug` and `impact` would each make their own. */
static gboolean
put_measurements (const Visit *visit, GError **error)
{
  Subject subject;
  if (!subject_read (visit, &subject, error))
    return FALSE;
  g_autoptr (Assessment) assessment =
      subject_assess (visit->bot, subject, visit_parameter (visit, "release"), error);
  json_object *facts = assessment != NULL ? impact_facts (visit->bot, assessment, error) : NULL;
  json_put (visit->view, "facts", facts);
  g_autofree char *statement = facts != NULL ? impact_render (visit->bot, facts, error) : NULL;
  if (statement == NULL)
    return FALSE;

  g_autoptr (json_object) series = assessment_series_to_json (assessment);
  json_put (facts, "statement", outline_new (statement));
  json_put (facts, "release_tabs", release_tabs_new (assessment));
  json_put (facts, "chart", chart_of_series (series));
  json_put (facts, "grid", assessment_grid_to_json (assessment));
  json_put (facts, "trail", assessment->trail != NULL ? fix_trail_to_json (assessment->trail) : NULL);
  return TRUE;
}

gboolean
bug_view (const Visit *visit, GError **error)
{
  return put_measurements (visit, error)
         && visit_call (visit, "actions", error, "actions", "bug", visit->name, "limit", MAX_ACTIONS);
}

gboolean
cluster_view (const Visit *visit, GError **error)
{
  return put_measurements (visit, error)
         && visit_call (visit, "details", error, "cluster", "cluster", visit->name, "limit", "1");
}

gboolean
suspects_view (const Visit *visit, GError **error)
{
  Subject subject;
  return subject_read (visit, &subject, error)
         && visit_call (visit, "suspects", error, "suspects", "bug", visit->name, "release",
                        visit_parameter (visit, "release"));
}

gboolean
subject_runs_view (const Visit *visit, GError **error)
{
  Store *store = visit->bot->store;
  Subject subject;
  if (!subject_read (visit, &subject, error))
    return FALSE;

  LinkFilter filter = { .until = visit->bot->now,
                        .release = visit_parameter (visit, "release"),
                        .job = visit_parameter (visit, "job"),
                        .limit = MAX_RUNS + 1 };
  g_autoptr (GPtrArray) links = store_subject_links (store, subject, &filter, error);
  json_object *rows = json_put_array (visit->view, "runs");
  for (guint i = 0; links != NULL && i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      g_autoptr (Run) run = store_run_get (store, link->run, error);
      if (run == NULL)
        return FALSE;
      json_object *row = run_to_json (run);
      json_put_string (row, "text", link->text);
      json_append (rows, row);
    }
  visit_cut (visit, "runs", MAX_RUNS);
  return links != NULL;
}
