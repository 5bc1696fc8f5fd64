#include "bot/views/payloads.h"

#include "bot/facts/count_json.h"
#include "bot/facts/suspects.h"
#include "bot/ports/store_payloads.h"
#include "bot/util/error.h"
#include "bot/views/links.h"
#include "bot/views/runs.h"

static json_object *
payload_facts (Bot *bot, const Payload *payload, GError **error)
{
  g_autoptr (json_object) counts = store_payload_run_counts (bot->store, payload->name, bot->now, error);
  if (counts == NULL)
    return NULL;

  json_object *facts = json_object_new_object ();
  json_put_string (facts, "name", payload->name);
  json_put_string (facts, "stream", payload->stream);
  json_put_string (facts, "release", *payload->release != '\0' ? payload->release : NULL);
  json_put_time (facts, "created", payload->created);
  json_put_string (facts, "phase", payload->phase);
  json_put_string (facts, "promoted_from", payload->promoted_from);
  json_put_string (facts, "source", payload->source);
  json_put_string (facts, "url", payload->url);
  json_put_bool (facts, "complete", payload->complete);
  json_merge (facts, json_at (counts, 0));
  return facts;
}

json_object *
payloads_view (Bot *bot, const char *release, const char *stream, gsize limit, GError **error)
{
  g_autoptr (GPtrArray) payloads = store_payloads_list (bot->store, release, bot->now, error);
  if (payloads == NULL)
    return NULL;

  g_autoptr (json_object) list = json_object_new_array ();
  for (guint i = payloads->len; i-- > 0 && (limit == 0 || json_length (list) < limit);)
    {
      const Payload *payload = payloads->pdata[i];
      if (stream != NULL && !g_pattern_match_simple (stream, payload->stream))
        continue;
      json_object *facts = payload_facts (bot, payload, error);
      if (facts == NULL)
        return NULL;
      json_append (list, facts);
    }
  return g_steal_pointer (&list);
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

static gboolean
put_causes (Bot *bot, json_object *runs, json_object *view, GError **error)
{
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
      json_put_string (row, "title", cluster->title);
    }
  return TRUE;
}

static gboolean
put_neighbours (Bot *bot, const Payload *payload, json_object *facts, GError **error)
{
  g_autoptr (GPtrArray) all =
      store_payloads_list (bot->store, *payload->release != '\0' ? payload->release : NULL, bot->now, error);
  for (guint i = 0; all != NULL && i < all->len && json_get (facts, "next") == NULL; i++)
    {
      const Payload *other = all->pdata[i];
      if (payload_same_line (payload, other) && !g_str_equal (other->name, payload->name))
        json_put_string (facts, payload_compare (other, payload) < 0 ? "previous" : "next", other->name);
    }
  return all != NULL;
}

/* Without its changes, which need git, the view is still worth having. */
static gboolean
put_described (Bot *bot, const Payload *payload, json_object *view, GError **error)
{
  g_autoptr (json_object) facts = payload_facts (bot, payload, error);
  if (facts == NULL || !put_neighbours (bot, payload, facts, error))
    return FALSE;
  json_merge (json_get (view, "facts"), facts);

  g_autoptr (GError) problem = NULL;
  json_put (view, "changes", suspects_of_payload (bot, payload->name, NULL, &problem));
  json_put_string (view, "changes_problem", problem != NULL ? problem->message : NULL);
  return TRUE;
}

json_object *
payload_view (Bot *bot, const char *name, GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (Payload) payload = store_payload_get (bot->store, name, bot->now, &problem);
  RunFilter filter = { .until = bot->now, .payload = payload != NULL ? payload->name : name };
  g_autoptr (json_object) runs = runs_view (bot, filter, (Subject){ 0 }, error);
  if (runs == NULL)
    return NULL;
  gboolean only_runs_name_it = error_is (problem, ERROR_NOT_FOUND) && json_length (runs) > 0;
  if (payload == NULL && !only_runs_name_it)
    {
      g_propagate_error (error, g_steal_pointer (&problem));
      return NULL;
    }
  g_autoptr (json_object) counts = store_payload_run_counts (bot->store, filter.payload, bot->now, error);
  if (counts == NULL)
    return NULL;

  g_autoptr (json_object) view = json_object_new_object ();
  json_object *facts = json_put_object (view, "facts");
  json_put_string (facts, "name", filter.payload);
  json_put (facts, "counts", json_object_get (json_at (counts, 0)));
  if (!put_causes (bot, runs, view, error) || (payload != NULL && !put_described (bot, payload, view, error)))
    return NULL;
  return g_steal_pointer (&view);
}
