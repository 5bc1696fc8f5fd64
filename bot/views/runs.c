#include "bot/views/runs.h"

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

json_object *
subject_runs_view (Bot *bot, Subject subject, const LinkFilter *filter, GError **error)
{
  g_autoptr (GPtrArray) links = store_subject_links (bot->store, subject, filter, error);
  if (links == NULL)
    return NULL;

  g_autoptr (json_object) rows = json_object_new_array ();
  for (guint i = 0; i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      g_autoptr (Run) run = store_run_get (bot->store, link->run, error);
      if (run == NULL)
        return NULL;
      json_object *row = run_to_json (run);
      json_put_string (row, "text", link->text);
      json_append (rows, row);
    }
  return g_steal_pointer (&rows);
}
