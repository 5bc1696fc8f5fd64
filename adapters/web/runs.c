/* The pages of jobs, runs and payloads. */
#include "adapters/web/address.h"
#include "adapters/web/charts.h"
#include "adapters/web/visit.h"
#include "bot/util/error.h"
#include "bot/views/payloads.h"
#include "bot/views/restricted.h"

#define PAGE_ROWS 200
#define TIMELINE_LINES "60"

/* Of equal rows, the one with more runs says more. */
static int
compare_rows (const void *a, const void *b, void *column)
{
  json_object *first = *(json_object *const *)a, *second = *(json_object *const *)b;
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
  paging_apply (visit, &paging, "payloads");
  JSON_FOREACH (payload, json_get (visit->view, "payloads"))
    json_put_real (payload, "rate",
                   (double)json_get_int (payload, "failed")
                       / (double)MAX (json_get_int (payload, "runs"), 1));
  return TRUE;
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
  return put_runs (visit, json_get_string (facts, "name"), error);
}
