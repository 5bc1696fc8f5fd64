/* The search page, and the box on every page that leads to whatever was typed. */
#include "adapters/web/views.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_payloads.h"
#include "bot/ports/store_runs.h"

#define MAX_RESULTS "50"

gboolean
search_view (const Visit *visit, GError **error)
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
  BugId bug = 0;
  const char *number = typed + (*typed == '#');
  if (g_ascii_string_to_signed (number, 10, 1, G_MAXINT64, &bug, NULL) && bot_may_show_bug (bot, bug))
    return location_new ("/bug/", number);

  g_autoptr (Cluster) cluster = store_cluster_get (bot->store, typed, bot->now, NULL);
  if (cluster != NULL)
    return location_new ("/cluster/", cluster->id);

  g_autoptr (Payload) payload = store_payload_get (bot->store, typed, bot->now, NULL);
  if (payload != NULL)
    return location_new ("/payload/", payload->name);

  g_autoptr (Run) run = store_run_find (bot->store, typed, NULL);
  if (run == NULL)
    return location_new ("/search?literal=on&q=", typed);
  g_autofree char *job = location_new ("/run/", run->job), *build = location_new ("/", run->build);
  return g_strconcat (job, build, NULL);
}

gboolean
find_view (const Visit *visit, G_GNUC_UNUSED GError **error)
{
  const char *given = visit_parameter (visit, "q");
  g_autofree char *typed = g_strstrip (g_strdup (given != NULL ? given : ""));
  g_autofree char *location = *typed != '\0' ? location_of (visit->bot, typed) : g_strdup ("/search");
  json_put_string (visit->view, "location", location);
  return TRUE;
}
