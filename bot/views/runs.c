#include "bot/views/runs.h"

#include "bot/facts/count_json.h"
#include "bot/model/run_rule.h"
#include "bot/views/links.h"
#include "bot/views/restricted.h"

static gboolean
is_about (const Link *link, Subject subject)
{
  return subject.bug != 0 ? link->bug == subject.bug : g_strcmp0 (link->cluster, subject.cluster) == 0;
}

/* Leaves the run out if a @subject is given and is not among its own. */
static gboolean
append_run (Bot *bot, json_object *list, const Run *run, Subject subject, GError **error)
{
  g_autoptr (GPtrArray) links = store_run_links (bot->store, run->id, error);
  if (links == NULL)
    return FALSE;

  gboolean wanted = subject.bug == 0 && subject.cluster == NULL;
  for (guint i = 0; !wanted && i < links->len; i++)
    wanted = is_about (links->pdata[i], subject);
  if (!wanted)
    return TRUE;

  json_object *item = run_to_json (run);
  json_append (list, item);
  json_object *bugs = json_put_array (item, "bugs"), *clusters = json_put_array (item, "clusters");
  for (guint i = 0; i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      if (link->bug == 0)
        json_append_string (clusters, link->cluster);
      else
        json_append_int (bugs, link->bug);
    }
  return TRUE;
}

json_object *
runs_view (Bot *bot, RunFilter filter, Subject subject, GError **error)
{
  g_autoptr (Cluster) cluster = NULL;
  if (subject.cluster != NULL)
    {
      cluster = store_cluster_get (bot->store, subject.cluster, bot->now, error);
      if (cluster == NULL)
        return NULL;
      subject.cluster = cluster->id;
    }

  gsize limit = filter.limit != 0 ? (gsize)filter.limit : G_MAXSIZE;
  if (subject.bug != 0 || subject.cluster != NULL)
    filter.limit = 0;
  g_autoptr (GPtrArray) runs = store_runs_list (bot->store, &filter, error);
  if (runs == NULL)
    return NULL;

  g_autoptr (json_object) list = json_object_new_array ();
  for (guint i = 0; i < runs->len && json_length (list) < limit; i++)
    if (!append_run (bot, list, runs->pdata[i], subject, error))
      return NULL;
  return g_steal_pointer (&list);
}

void
put_fix_presence (json_object *run, const FixTrail *trail)
{
  gboolean has_a_fix = trail != NULL && fix_trail_has_fix (trail);
  FixPresence presence =
      has_a_fix ? fix_trail_presence (trail, json_get_string (run, "payload")) : FIX_UNKNOWN;
  json_put_bool (run, "has_fix", presence == FIX_PRESENT);
  json_put_bool (run, "lacks_fix", presence == FIX_ABSENT);
}

json_object *
subject_runs_view (Bot *bot, Subject subject, LinkFilter filter, gboolean with_uncounted, GError **error)
{
  g_autoptr (FixTrail) trail = NULL;
  if (subject.bug != 0 && (trail = fix_trail_load (bot, subject.bug, error)) == NULL)
    return NULL;
  gsize limit = filter.limit != 0 ? (gsize)filter.limit : G_MAXSIZE;
  filter.limit = 0;
  g_autoptr (GPtrArray) links = store_subject_links (bot->store, subject, &filter, error);
  if (links == NULL)
    return NULL;

  g_autoptr (json_object) view = json_object_new_object ();
  json_object *rows = json_put_array (view, "runs");
  int uncounted = 0;
  for (guint i = 0; i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      g_autoptr (Run) run = store_run_get (bot->store, link->run, error);
      if (run == NULL)
        return NULL;
      gboolean is_counted = run_is_counted (run);
      uncounted += !is_counted;
      if (json_length (rows) == limit || !(is_counted || with_uncounted))
        continue;
      json_object *row = run_to_json (run);
      json_put_string (row, "text", link->text);
      json_put_bool (row, "counted", is_counted);
      put_fix_presence (row, trail);
      json_append (rows, row);
    }
  json_put_int (view, "uncounted", uncounted);
  return g_steal_pointer (&view);
}

/* The bugs or clusters that the listed runs have under @key, each as {id, runs}; most runs first. */
static json_object *
subjects_count (json_object *runs, const char *key)
{
  g_autoptr (json_object) by_id = json_object_new_object ();
  json_object *rows = json_object_new_array ();
  JSON_FOREACH (run, runs)
    JSON_FOREACH (id, json_get (run, key))
      {
        json_object *row = json_get (by_id, json_object_get_string (id));
        if (row == NULL)
          {
            row = json_append_object (rows);
            json_put (row, "id", json_object_get (id));
            json_put (by_id, json_object_get_string (id), json_object_get (row));
          }
        json_put_int (row, "runs", json_get_int (row, "runs") + 1);
      }
  sort_by_most_runs (rows);
  return rows;
}

gboolean
put_causes (Bot *bot, json_object *runs, json_object *view, GError **error)
{
  restricted_filter (bot, runs);
  json_put (view, "bugs", subjects_count (runs, "bugs"));
  json_put (view, "clusters", subjects_count (runs, "clusters"));
  JSON_FOREACH (row, json_get (view, "bugs"))
    put_bug_heading (bot, row, json_get_int (row, "id"));
  JSON_FOREACH (row, json_get (view, "clusters"))
    {
      g_autoptr (Cluster) cluster =
          store_cluster_get (bot->store, json_get_string (row, "id"), bot->now, error);
      if (cluster == NULL)
        return FALSE;
      json_put_string (row, "cluster", cluster->id);
      json_put_string (row, "title", cluster->title);
    }
  return TRUE;
}

gboolean
put_causes_of_runs (Bot *bot, const GPtrArray *runs, json_object *view, GError **error)
{
  g_autoptr (json_object) list = json_object_new_array ();
  for (guint i = 0; i < runs->len; i++)
    if (!append_run (bot, list, runs->pdata[i], (Subject){ 0 }, error))
      return FALSE;
  return put_causes (bot, list, view, error);
}
