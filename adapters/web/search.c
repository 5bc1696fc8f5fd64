/* The search page, and the box on every page that leads to whatever was typed. */
#include "adapters/web/visit.h"
#include "bot/views/find.h"

#define MAX_RESULTS "50"

gboolean
search_page (const Visit *visit, GError **error)
{
  const char *pattern = visit_parameter (visit, "q");
  return pattern == NULL
         || visit_call (visit, "found", error, "search", "regex", pattern, "job",
                        visit_parameter (visit, "job"), "since", visit_parameter (visit, "since"), "type",
                        visit_parameter (visit, "type"), "literal", visit_parameter (visit, "literal"),
                        "context", visit_parameter (visit, "context"), "limit", MAX_RESULTS);
}

static char *
location_new (const char *prefix, const char *name)
{
  g_autofree char *escaped = g_uri_escape_string (name, NULL, FALSE);
  return g_strconcat (prefix, escaped, NULL);
}

static char *
location_of (Bot *bot, const char *typed)
{
  g_autoptr (json_object) found = find_view (bot, typed);
  if (json_get (found, "bug") != NULL)
    return location_new ("/bug/", json_object_get_string (json_get (found, "bug")));
  if (json_get (found, "cluster") != NULL)
    return location_new ("/cluster/", json_get_string (found, "cluster"));
  if (json_get (found, "payload") != NULL)
    return location_new ("/payload/", json_get_string (found, "payload"));
  if (json_get (found, "build") == NULL)
    return location_new ("/search?literal=on&q=", typed);

  g_autofree char *job = location_new ("/run/", json_get_string (found, "job"));
  g_autofree char *build = location_new ("/", json_get_string (found, "build"));
  return g_strconcat (job, build, NULL);
}

gboolean
find_page (const Visit *visit, G_GNUC_UNUSED GError **error)
{
  const char *given = visit_parameter (visit, "q");
  g_autofree char *typed = g_strstrip (g_strdup (given != NULL ? given : ""));
  g_autofree char *location = *typed != '\0' ? location_of (visit->bot, typed) : g_strdup ("/search");
  json_put_string (visit->view, "location", location);
  return TRUE;
}
