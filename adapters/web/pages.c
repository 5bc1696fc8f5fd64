/* Finds a path's page, and renders it. */
#include "adapters/web/pages.h"

#include "adapters/web/address.h"
#include "adapters/web/forms.h"
#include "adapters/web/visit.h"
#include "bot/collect/git_facts.h"
#include "bot/util/error.h"

#include <microhttpd.h>

#define HTML "text/html; charset=utf-8"
#define TEXT "text/plain; charset=utf-8"

typedef struct
{
  const char *pattern; /* with at most one *, which stands for the name; the first that fits wins */
  PageFiller *fill;
  const char *template;
  const char *section;      /* of the navigation */
  const char *content_type; /* of a file, which has no template */
} PageRoute;

static const PageRoute routes[] = {
  { "/", overview_page, "web/overview", "overview" },
  { "/news", news_page, "web/news", "overview" },
  { "/review", review_page, "web/review", "review" },
  { "/bugs", bugs_page, "web/bugs", "bugs" },
  { "/bug/*/runs", subject_runs_page, "web/subject-runs", "bugs" },
  { "/bug/*/suspects", suspects_page, "web/suspects", "bugs" },
  { "/bug/*", bug_page, "web/bug", "bugs" },
  { "/clusters", clusters_page, "web/clusters", "clusters" },
  { "/cluster/*/runs", subject_runs_page, "web/subject-runs", "clusters" },
  { "/cluster/*/suspects", suspects_page, "web/suspects", "clusters" },
  { "/cluster/*", cluster_page, "web/cluster", "clusters" },
  { "/blockers", blockers_page, "web/blockers", "blockers" },
  { "/jobs", jobs_page, "web/jobs", "jobs" },
  { "/tests", tests_page, "web/tests", "tests" },
  { "/test", test_page, "web/test", "tests" },
  { "/runs", runs_page, "web/runs", "runs" },
  { "/run/*", run_page, "web/run", "runs" },
  { "/payloads", payloads_page, "web/payloads", "payloads" },
  { "/payload/*", payload_page, "web/payload", "payloads" },
  { "/search", search_page, "web/search", "search" },
  { "/find", find_page },
  { "/actions", actions_page, "web/actions", "actions" },
  { "/action/*", action_page, "web/action", "actions" },
  { "/reports", reports_page, "web/reports", "reports" },
  { "/reports/*/report.html", report_html_page, .content_type = HTML },
  { "/reports/*/report.md", report_markdown_page, .content_type = "text/markdown; charset=utf-8" },
  { "/reports/*/report.csv", report_csv_page, .content_type = "text/csv; charset=utf-8" },
  { "/reports/*/report.json", report_json_page, .content_type = "application/json" },
  { "/reports/*", report_page, "web/report", "reports" },
};

static gboolean
route_fits (const PageRoute *route, const char *path, char **out_name)
{
  if (!g_pattern_match_simple (route->pattern, path))
    return FALSE;
  gsize start = strcspn (route->pattern, "*");
  *out_name = g_strndup (path + start, strlen (path) + 1 - strlen (route->pattern));
  return TRUE;
}

/* Escaping keeps an address inside its attribute, but javascript: would still be a link that runs. */
static void
drop_unsafe_urls (json_object *value)
{
  JSON_FOREACH (item, value)
    drop_unsafe_urls (item);
  if (!json_object_is_type (value, json_type_object))
    return;

  const char *url = json_get_string (value, "url");
  if (url != NULL && !is_web_address (url))
    json_put (value, "url", NULL);
  json_object_object_foreach (value, key, member)
    if (!g_str_equal (key, "url"))
      drop_unsafe_urls (member);
}

static json_object *
query_to_json (GHashTable *query)
{
  json_object *object = json_object_new_object ();
  GHashTableIter iter;
  gpointer name = NULL, value = NULL;
  g_hash_table_iter_init (&iter, query);
  while (g_hash_table_iter_next (&iter, &name, &value))
    json_put_string (object, name, value);
  return object;
}

static int
status_of (const GError *error)
{
  if (error_is (error, ERROR_NOT_FOUND))
    return MHD_HTTP_NOT_FOUND;
  if (error_is (error, ERROR_DENIED))
    return MHD_HTTP_FORBIDDEN;
  if (error_is (error, ERROR_USAGE) || error_is (error, ERROR_TOO_LARGE))
    return MHD_HTTP_BAD_REQUEST;
  return error_is (error, ERROR_TEMPORARY) ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_INTERNAL_SERVER_ERROR;
}

static Page
page_new (int status, const char *content_type, const char *body)
{
  return (Page){ status, content_type, g_bytes_new (body, strlen (body)) };
}

/* A site's own templates may be broken, the one for errors too, so that is said in plain text. */
static Page
page_from_template (const Visit *visit, int status, const char *template)
{
  g_autoptr (GError) error = NULL;
  drop_unsafe_urls (visit->view);
  g_autofree char *html =
      templates_render (visit->bot->templates, template, visit->view, escape_html, &error);
  return html != NULL ? page_new (status, HTML, html)
                      : page_new (MHD_HTTP_INTERNAL_SERVER_ERROR, TEXT, error->message);
}

static Page
page_of_error (const Visit *visit, const PageRoute *route, const GError *error)
{
  int status = status_of (error);
  if (status == MHD_HTTP_INTERNAL_SERVER_ERROR)
    g_warning ("a page failed: %s", error->message);

  json_object *problem = json_put_object (visit->view, "problem");
  json_put_int (problem, "status", status);
  json_put_string (problem, "message", error->message);
  /* A mistyped pattern is best mended in the form that it came from. */
  gboolean keeps_form = route != NULL && route->fill == search_page;
  return page_from_template (visit, status, keeps_form ? route->template : "web/error");
}

/* Takes over @location. */
static Page
page_of_redirect (char *location)
{
  Page page = page_new (MHD_HTTP_SEE_OTHER, TEXT, "");
  page.location = location;
  return page;
}

typedef struct
{
  const PageRoute *route;
  const Visit *visit;
} Filling;

static gpointer
route_fill (G_GNUC_UNUSED Bot *bot, gconstpointer data, GError **error)
{
  const Filling *filling = data;
  return filling->route->fill (filling->visit, error) ? filling->visit->view : NULL;
}

static Page
page_of_route (const Visit *visit, const PageRoute *route, int status)
{
  if (route->template != NULL)
    return page_from_template (visit, status, route->template);
  if (route->content_type != NULL)
    return page_new (status, route->content_type, json_get_string (visit->view, "document"));
  return page_of_redirect (g_strdup (json_get_string (visit->view, "location")));
}

static const PageRoute *
route_find (const char *path, char **out_name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (routes); i++)
    if (route_fits (&routes[i], path, out_name))
      return &routes[i];
  return NULL;
}

/* @refusal is why a form of this page did nothing, or NULL. */
static Page
page_make (Bot *bot, const PageRequest *request, int status, const GError *refusal)
{
  g_autofree char *name = NULL;
  const PageRoute *route = route_find (request->path, &name);
  g_autoptr (json_object) view = json_object_new_object ();
  Visit visit = { bot, request->path, name, request->query, view };
  json_put (view, "query", query_to_json (request->query));
  json_put_string (view, "section", route != NULL ? route->section : NULL);
  json_put_string (view, "refusal", refusal != NULL ? refusal->message : NULL);
  form_put_state (bot, request, view);

  g_autoptr (GError) error = NULL;
  if (!visit_call (&visit, "site", &error, "status"))
    return page_of_error (&visit, route, error);
  json_put (view, "project", json_object_get (json_get (json_get (view, "site"), "project")));
  if (route == NULL)
    g_set_error (&error, REGBOT_ERROR, ERROR_NOT_FOUND, "there is no page %s", request->path);
  else if (with_git_facts (bot, route_fill, &(Filling){ route, &visit }, NULL, &error) != NULL)
    return page_of_route (&visit, route, status);
  return page_of_error (&visit, route, error);
}

Page
pages_render (Bot *bot, const PageRequest *request)
{
  return page_make (bot, request, MHD_HTTP_OK, NULL);
}

Page
pages_submit (Bot *bot, const PageRequest *request, const GString *body)
{
  g_autofree char *name = NULL;
  const PageRoute *route = route_find (request->path, &name);
  if (route == NULL || route->template == NULL)
    return page_new (MHD_HTTP_NOT_FOUND, TEXT, "no page with a form has this address");

  g_autoptr (GError) refusal = NULL;
  char *location = form_submit (bot, request, body, &refusal);
  if (location != NULL)
    return page_of_redirect (location);
  /* Most plain failures are about the state of things, such as an action that is already sent. */
  return page_make (bot, request, error_is (refusal, ERROR_FAILED) ? MHD_HTTP_CONFLICT : status_of (refusal),
                    refusal);
}
