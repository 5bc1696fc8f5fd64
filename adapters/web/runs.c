/* The pages of jobs, runs and payloads. */
#include "adapters/web/charts.h"
#include "adapters/web/views.h"
#include "bot/commands/link_view.h"
#include "bot/facts/count_json.h"
#include "bot/facts/suspects.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_payloads.h"
#include "bot/util/error.h"

#define MAX_RUNS 200
#define MAX_RUNS_AND_ONE "201"
#define MAX_PAYLOADS "200"
#define TIMELINE_LINES "60"
#define JOBS_SINCE "14d"

gboolean
jobs_view (const Visit *visit, GError **error)
{
  return visit_call (visit, "jobs", error, "jobs", "since", JOBS_SINCE);
}

static gboolean
put_runs (const Visit *visit, const char *payload, GError **error)
{
  if (!visit_call (visit, "runs", error, "runs", "job", visit_parameter (visit, "job"), "result",
                   visit_parameter (visit, "result"), "release", visit_parameter (visit, "release"),
                   "payload", payload, "limit", MAX_RUNS_AND_ONE))
    return FALSE;
  visit_cut (visit, "runs", MAX_RUNS);
  return TRUE;
}

gboolean
runs_view (const Visit *visit, GError **error)
{
  return put_runs (visit, visit_parameter (visit, "payload"), error);
}

gboolean
run_view (const Visit *visit, GError **error)
{
  const char *lines = visit_parameter (visit, "lines");
  if (!visit_call (visit, "facts", error, "explain", "run", visit->name, "lines",
                   lines != NULL ? lines : TIMELINE_LINES))
    return FALSE;

  json_object *facts = json_get (visit->view, "facts"), *unusual = json_get (facts, "unusual_lines");
  chart_add_timeline (unusual, json_get (facts, "run"));
  for (gsize i = 0; i < json_length (unusual); i++)
    json_put_int (json_at (unusual, i), "number", (gint64)i + 1);
  return TRUE;
}

gboolean
payloads_view (const Visit *visit, GError **error)
{
  if (!visit_call (visit, "payloads", error, "payloads", "release", visit_parameter (visit, "release"),
                   "stream", visit_parameter (visit, "stream"), "limit", MAX_PAYLOADS))
    return FALSE;
  JSON_FOREACH (payload, json_get (visit->view, "payloads"))
    json_put_real (payload, "rate",
                   (double)json_get_int (payload, "failed")
                       / (double)MAX (json_get_int (payload, "runs"), 1));
  return TRUE;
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
put_causes (const Visit *visit, GError **error)
{
  Bot *bot = visit->bot;
  json_object *runs = json_get (visit->view, "runs");
  json_put (visit->view, "bugs", subjects_count (runs, "bugs"));
  json_put (visit->view, "clusters", subjects_count (runs, "clusters"));
  JSON_FOREACH (row, json_get (visit->view, "bugs"))
    put_bug_heading (bot, row, json_get_int (row, "id"));
  JSON_FOREACH (row, json_get (visit->view, "clusters"))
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

/* Without its changes, which need git, the page is still worth having. */
static gboolean
put_described (const Visit *visit, const Payload *payload, json_object *facts, GError **error)
{
  json_put_string (facts, "stream", payload->stream);
  json_put_time (facts, "created", payload->created);
  json_put_string (facts, "phase", payload->phase);
  json_put_string (facts, "promoted_from", payload->promoted_from);
  json_put_string (facts, "url", payload->url);

  g_autoptr (GError) problem = NULL;
  if (!visit_put (visit, "changes", suspects_of_payload (visit->bot, payload->name, NULL, &problem)))
    json_put_string (visit->view, "changes_problem", problem->message);
  return put_neighbours (visit->bot, payload, facts, error);
}

/* Runs may name a payload that no source describes. */
gboolean
payload_view (const Visit *visit, GError **error)
{
  Bot *bot = visit->bot;
  g_autoptr (GError) problem = NULL;
  g_autoptr (Payload) payload = store_payload_get (bot->store, visit->name, bot->now, &problem);
  const char *name = payload != NULL ? payload->name : visit->name;
  g_autoptr (json_object) counts = store_payload_run_counts (bot->store, name, bot->now, error);
  if (counts == NULL || !put_runs (visit, name, error) || !put_causes (visit, error))
    return FALSE;

  json_object *facts = json_put_object (visit->view, "facts");
  json_put_string (facts, "name", name);
  json_put (facts, "counts", json_object_get (json_at (counts, 0)));
  if (payload != NULL)
    return put_described (visit, payload, facts, error);
  if (error_is (problem, ERROR_NOT_FOUND) && json_length (json_get (visit->view, "runs")) > 0)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&problem));
  return FALSE;
}
