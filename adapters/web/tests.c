/* The ranking of tests, and the page of one. */
#include "adapters/web/address.h"
#include "adapters/web/charts.h"
#include "adapters/web/visit.h"
#include "bot/util/error.h"

#define PAGE_ROWS 100

static void
put_tabs (const Visit *visit)
{
  static const char *const rankings[] = { "failing", "broken", "flaky", "worse", "slow", "component" };
  json_object *addresses = json_put_object (visit->view, "ranked_by");
  for (gsize i = 0; i < G_N_ELEMENTS (rankings); i++)
    {
      g_autofree char *address =
          address_with (visit->path, visit->query, "by", rankings[i], "page", "1", NULL);
      json_put_string (addresses, rankings[i], address);
    }
}

gboolean
tests_page (const Visit *visit, GError **error)
{
  const char *by = visit_parameter (visit, "by") ?: "failing";
  Paging paging;
  if (!paging_read (visit, PAGE_ROWS, &paging, error))
    return FALSE;
  g_autoptr (GError) problem = NULL;
  if (!visit_call (visit, "tests", &problem, "tests", "by", by, "text", visit_parameter (visit, "q"),
                   "component", visit_parameter (visit, "component"), "job", visit_parameter (visit, "job"),
                   "release", visit_parameter (visit, "release"), "since", visit_parameter (visit, "since"),
                   "limit", paging.limit_text))
    {
      /* The tab is there on a site with one release too. */
      if (!g_str_equal (by, "worse") || !error_is (problem, ERROR_NOT_FOUND))
        {
          g_propagate_error (error, g_steal_pointer (&problem));
          return FALSE;
        }
      json_put_array (visit->view, "tests");
      json_put_string (visit->view, "lacking", problem->message);
    }
  paging_apply (visit, &paging, "tests");
  json_put_string (visit->view, "by", by);
  put_tabs (visit);
  visit_put_any (visit, "has_owners", "tests", "component");
  visit_put_any (visit, "has_times", "tests", "seconds");
  return TRUE;
}

gboolean
test_page (const Visit *visit, GError **error)
{
  if (!visit_call (visit, "facts", error, "test", "name", visit_parameter (visit, "name"), "job",
                   visit_parameter (visit, "job"), "release", visit_parameter (visit, "release"), "since",
                   visit_parameter (visit, "since")))
    return FALSE;
  json_object *facts = json_get (visit->view, "facts");
  json_put (facts, "chart", chart_of_days (json_get (facts, "by_day")));
  return TRUE;
}
