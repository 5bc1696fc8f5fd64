#include "bot/views/clusters.h"

#include "bot/match/clusters/company.h"
#include "bot/match/clusters/merges.h"
#include "bot/match/clusters/shared_lines.h"
#include "bot/match/corrections/corrections.h"
#include "bot/ports/store_clusters.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/views/links.h"
#include "bot/views/restricted.h"

#define MAX_SHARED_LINES 10
#define MAX_MERGED 10

json_object *
clusters_view (Bot *bot, const LinkFilter *filter, gboolean with_marked, gsize limit, GError **error)
{
  g_autoptr (GPtrArray) clusters = store_clusters_list (bot->store, filter, error);
  if (clusters == NULL)
    return NULL;

  json_object *list = json_object_new_array ();
  for (guint i = 0; i < clusters->len && (limit == 0 || json_length (list) < limit); i++)
    {
      const Cluster *cluster = clusters->pdata[i];
      if (cluster->mark == NULL || with_marked)
        json_append (list, cluster_to_json (cluster));
    }
  return list;
}

static gboolean
put_examples (Bot *bot, json_object *result, const char *id, gint64 limit, GError **error)
{
  LinkFilter filter = { .until = bot->now, .limit = MIN (limit, G_MAXINT) };
  g_autoptr (GPtrArray) links = store_subject_links (bot->store, (Subject){ .cluster = id }, &filter, error);
  json_object *examples = json_put_array (result, "examples");
  for (guint i = 0; links != NULL && i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      g_autoptr (Run) run = store_run_get (bot->store, link->run, error);
      if (run == NULL)
        return FALSE;
      json_object *example = link_to_json (link);
      json_put (example, "run", run_to_json (run));
      json_append (examples, example);
    }
  return links != NULL;
}

static gboolean
put_shared_lines (Bot *bot, json_object *result, const char *id, GError **error)
{
  g_autoptr (GPtrArray) lines = shared_lines_find (bot->store, (Subject){ .cluster = id }, bot->now, error);
  json_object *shown = json_put_array (result, "shared_lines");
  for (guint i = 0; lines != NULL && i < lines->len && json_length (shown) < MAX_SHARED_LINES; i++)
    {
      const UnusualLine *line = lines->pdata[i];
      if (line->examined > 1 && (line->fault || !line->console))
        json_append (shown, unusual_line_to_json (line));
    }
  return lines != NULL;
}

static gboolean
put_bugs (Bot *bot, json_object *result, const char *id, GError **error)
{
  g_autoptr (GArray) misses = store_cluster_near_misses (bot->store, id, error);
  g_autoptr (GPtrArray) corrections = misses != NULL ? corrections_load (bot->store, error) : NULL;
  if (corrections == NULL)
    return FALSE;

  json_object *shown = json_put_array (result, "near_misses");
  for (guint i = 0; i < misses->len; i++)
    {
      const NearMiss *miss = &g_array_index (misses, NearMiss, i);
      json_object *item = json_append_object (shown);
      put_bug_heading (bot, item, miss->bug);
      json_put_real (item, "confidence", miss->confidence);
    }

  const Correction *correction = correction_linking_cluster (corrections, id);
  json_put (result, "linked_to", NULL);
  if (correction != NULL)
    put_bug_heading (bot, json_put_object (result, "linked_to"), correction->original);
  return TRUE;
}

static gboolean
put_merged (Bot *bot, json_object *result, const char *id, GError **error)
{
  g_autoptr (GPtrArray) members = store_cluster_members (bot->store, id, error);
  json_object *shown = json_put_array (result, "merged");
  for (guint i = 0; members != NULL && i < members->len && json_length (shown) < MAX_MERGED; i++)
    {
      const Cluster *member = members->pdata[i];
      if (g_str_equal (member->merge_reason, MERGED_AS_FORMER))
        continue;
      json_object *item = json_append_object (shown);
      json_put_string (item, "id", member->id);
      json_put_string (item, "title", member->title);
      json_put_string (item, "reason", member->merge_reason);
    }
  return members != NULL;
}

static gboolean
put_successors (Bot *bot, json_object *result, const char *id, GError **error)
{
  json_object *bugs = restricted_filter (bot, store_cluster_successors (bot->store, id, error));
  JSON_FOREACH (bug, bugs)
    put_bug_heading (bot, bug, json_get_int (bug, "bug"));
  json_put (result, "went_to", bugs);
  return bugs != NULL;
}

json_object *
cluster_view (Bot *bot, const char *id, gint64 max_examples, GError **error)
{
  g_autoptr (Cluster) cluster = store_cluster_get (bot->store, id, bot->now, error);
  gboolean is_wrapper = FALSE;
  if (cluster == NULL || !cluster_is_wrapper (bot->store, cluster->id, &is_wrapper, error))
    return NULL;

  g_autoptr (json_object) result = cluster_to_json (cluster);
  json_put_bool (result, "wrapper", is_wrapper);
  gboolean done =
      put_examples (bot, result, cluster->id, max_examples, error)
      && put_shared_lines (bot, result, cluster->id, error) && put_merged (bot, result, cluster->id, error)
      && put_successors (bot, result, cluster->id, error) && put_bugs (bot, result, cluster->id, error);
  return done ? g_steal_pointer (&result) : NULL;
}
