#include "bot/model/cluster.h"

#define MAX_NEAR_MISSES 5
#define NEAR_LINE_SHARE 0.66

void
cluster_free (Cluster *cluster)
{
  g_free (cluster->id);
  g_free (cluster->title);
  g_free (cluster->signature);
  g_free (cluster->sample);
  g_free (cluster->test);
  g_free (cluster->mark);
  g_free (cluster->cause);
  g_free (cluster->exemplar);
  g_free (cluster->template);
  g_free (cluster->merge_reason);
  g_free (cluster->apart);
  g_free (cluster->marked_by);
  g_free (cluster->mark_reason);
  g_free (cluster);
}

json_object *
cluster_to_json (const Cluster *cluster)
{
  json_object *object = json_object_new_object ();
  json_put_string (object, "id", cluster->id);
  json_put_string (object, "title", cluster->title);
  json_put_string (object, "signature", cluster->signature);
  json_put_string (object, "sample", cluster->sample);
  json_put_string (object, "test", cluster->test);
  json_put_string (object, "mark", cluster->mark);
  json_put_string (object, "marked_by", cluster->marked_by);
  json_put_string (object, "mark_reason", cluster->mark_reason);
  json_put_int (object, "runs", cluster->runs);
  json_put_int (object, "jobs", cluster->jobs);
  json_put_time (object, "first_seen", cluster->first_seen);
  json_put_time (object, "last_seen", cluster->last_seen);
  return object;
}

void
near_misses_offer (GArray *misses, NearMiss miss, const Count *printing)
{
  if (misses->len == MAX_NEAR_MISSES
      || (printing != NULL && printing->matched < NEAR_LINE_SHARE * printing->runs))
    return;
  for (guint i = 0; i < misses->len; i++)
    if (g_array_index (misses, NearMiss, i).bug == miss.bug)
      return;
  g_array_append_val (misses, miss);
}
