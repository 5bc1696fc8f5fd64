/* The pages of jobs, runs and payloads. */
#include "adapters/web/charts.h"
#include "adapters/web/visit.h"
#include "bot/views/payloads.h"
#include "bot/views/restricted.h"

#define MAX_RUNS 200
#define MAX_RUNS_AND_ONE "201"
#define MAX_PAYLOADS "200"
#define TIMELINE_LINES "60"
#define JOBS_SINCE "14d"

gboolean
jobs_page (const Visit *visit, GError **error)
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
runs_page (const Visit *visit, GError **error)
{
  return put_runs (visit, visit_parameter (visit, "payload"), error);
}

gboolean
run_page (const Visit *visit, GError **error)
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
payloads_page (const Visit *visit, GError **error)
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

gboolean
payload_page (const Visit *visit, GError **error)
{
  g_autoptr (json_object) payload = payload_view (visit->bot, visit->name, error);
  if (payload == NULL)
    return FALSE;
  json_merge (visit->view, restricted_filter (visit->bot, payload));
  return put_runs (visit, json_get_string (json_get (payload, "facts"), "name"), error);
}
