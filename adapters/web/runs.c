/* The pages of jobs, runs and payloads. */
#include "adapters/web/address.h"
#include "adapters/web/charts.h"
#include "adapters/web/visit.h"
#include "bot/util/error.h"
#include "bot/views/differences.h"
#include "bot/views/payloads.h"
#include "bot/views/restricted.h"

#define PAGE_ROWS 200
#define TIMELINE_LINES "60"
#define MIN_RUNS_FOR_RATE 5
#define CAUSES_SHOWN 10

static gboolean
has_rate (json_object *job)
{
  return json_get_int (job, "counted") >= MIN_RUNS_FOR_RATE;
}

/* Of equal rows, the one with more runs says more, and "1 of 1" is not the worst rate. */
static int
compare_rows (const void *a, const void *b, void *column)
{
  json_object *first = *(json_object *const *)a, *second = *(json_object *const *)b;
  if (g_str_equal (column, "failure_rate") && has_rate (first) != has_rate (second))
    return has_rate (second) - has_rate (first);
  double lead = json_get_real (first, column) - json_get_real (second, column);
  if (lead == 0)
    lead = json_get_real (first, "runs") - json_get_real (second, "runs");
  return (lead < 0) - (lead > 0);
}

/* The command gives them by name. Every other order puts the largest first. */
static gboolean
jobs_sort (const Visit *visit, GError **error)
{
  static const char *const columns[] = { "job", "failure_rate", "runs", "mean_duration", NULL };
  const char *column = visit_parameter (visit, "sort") ?: "failure_rate";
  if (!g_strv_contains (columns, column))
    return fail_with (error, ERROR_USAGE,
                      "sort is '%s', and must be job, failure_rate, runs or mean_duration", column);

  json_put_string (visit->view, "sort", column);
  json_object *addresses = json_put_object (visit->view, "sorted_by");
  for (const char *const *each = columns; *each != NULL; each++)
    {
      g_autofree char *address = address_with (visit->path, visit->query, "sort", *each, "page", "1", NULL);
      json_put_string (addresses, *each, address);
    }
  JSON_FOREACH (job, json_get (visit->view, "jobs"))
    json_put_int (job, "counted", json_get_int (job, "runs") - json_get_int (job, "aborted"));
  array_list *jobs = json_object_get_array (json_get (visit->view, "jobs"));
  if (!g_str_equal (column, "job"))
    g_qsort_with_data (jobs->array, (int)jobs->length, sizeof (gpointer), compare_rows, (gpointer)column);
  return TRUE;
}

gboolean
jobs_page (const Visit *visit, GError **error)
{
  Paging paging;
  if (!paging_read (visit, PAGE_ROWS, &paging, error)
      || !visit_call (visit, "jobs", error, "jobs", "job", visit_parameter (visit, "job"), "release",
                      visit_parameter (visit, "release"), "since", visit_parameter (visit, "since"))
      || !jobs_sort (visit, error))
    return FALSE;
  paging_apply (visit, &paging, "jobs");
  visit_put_any (visit, "has_times", "jobs", "mean_duration");
  return TRUE;
}

static gboolean
put_runs (const Visit *visit, const char *payload, GError **error)
{
  Paging paging;
  if (!paging_read (visit, PAGE_ROWS, &paging, error)
      || !visit_call (visit, "runs", error, "runs", "job", visit_parameter (visit, "job"), "result",
                      visit_parameter (visit, "result"), "release", visit_parameter (visit, "release"),
                      "payload", payload, "limit", paging.limit_text))
    return FALSE;
  paging_apply (visit, &paging, "runs");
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
  if (json_get (facts, "run") == NULL) /* `explain` takes a payload too */
    return fail_with (error, ERROR_NOT_FOUND, "there is no run %s", visit->name);
  chart_add_timeline (unusual, json_get (facts, "run"));
  for (gsize i = 0; i < json_length (unusual); i++)
    json_put_int (json_at (unusual, i), "number", (gint64)i + 1);
  JSON_FOREACH (candidate, json_get (facts, "candidates"))
    {
      const char *text = json_get_string (candidate, "text"), *quote = json_get_string (candidate, "quote");
      if (text != NULL && quote != NULL && !json_get_bool (candidate, "by_name"))
        json_put (candidate, "differences", differences_view (text, quote));
    }
  return TRUE;
}

gboolean
payloads_page (const Visit *visit, GError **error)
{
  Paging paging;
  if (!paging_read (visit, PAGE_ROWS, &paging, error)
      || !visit_call (visit, "payloads", error, "payloads", "release", visit_parameter (visit, "release"),
                      "stream", visit_parameter (visit, "stream"), "limit", paging.limit_text))
    return FALSE;

  gboolean is_filtered =
      visit_parameter (visit, "release") != NULL || visit_parameter (visit, "stream") != NULL;
  if (!is_filtered && json_length (json_get (visit->view, "payloads")) == 0)
    {
      json_put_bool (visit->view, "named_by_runs", TRUE);
      if (!visit_put (visit, "payloads", named_payloads_view (visit->bot, paging.limit, error)))
        return FALSE;
    }
  paging_apply (visit, &paging, "payloads");
  JSON_FOREACH (payload, json_get (visit->view, "payloads"))
    json_put_real (payload, "rate",
                   (double)json_get_int (payload, "failed")
                       / (double)MAX (json_get_int (payload, "runs"), 1));
  return TRUE;
}

/* Bugs and clusters in one order, the costliest as `causes` and the rest as `minor_causes`. */
static void
causes_rank (json_object *view)
{
  json_object *bugs = json_get (view, "bugs"), *clusters = json_get (view, "clusters");
  json_object *shown = json_put_array (view, "causes"), *folded = json_put_array (view, "minor_causes");
  for (gsize b = 0, c = 0; b + c < json_length (bugs) + json_length (clusters);)
    {
      gboolean is_bug =
          json_get_int (json_at (bugs, b), "runs") >= json_get_int (json_at (clusters, c), "runs");
      json_object *cause = is_bug ? json_at (bugs, b++) : json_at (clusters, c++);
      json_append (json_length (shown) < CAUSES_SHOWN ? shown : folded, json_object_get (cause));
    }
}

gboolean
payload_page (const Visit *visit, GError **error)
{
  g_autoptr (json_object) payload = payload_explanation (visit->bot, visit->name, error);
  if (payload == NULL)
    return FALSE;
  json_object *facts = json_get (restricted_filter (visit->bot, payload), "payload");
  json_put (visit->view, "facts", json_object_get (facts));
  json_merge (visit->view, payload);
  json_object_object_del (visit->view, "payload");
  causes_rank (visit->view);
  return put_runs (visit, json_get_string (facts, "name"), error);
}
