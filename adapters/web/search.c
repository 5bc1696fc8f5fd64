/* The search page, and the box on every page that leads to whatever was typed. */
#include "bot/views/search.h"
#include "adapters/web/address.h"
#include "adapters/web/visit.h"
#include "bot/views/find.h"

#define PAGE_ROWS 50

/* Splits each line into `lead`, `match` and `tail`. A match that was cut short with its line marks all of it.
 */
static void
hits_split (json_object *matches)
{
  JSON_FOREACH (match, matches)
    JSON_FOREACH (hit, json_get (match, "hits"))
      {
        const char *text = json_get_string (hit, "text"), *matched = json_get_string (hit, "match");
        const char *start = strstr (text, matched);
        g_autofree char *lead = g_strndup (text, start != NULL ? start - text : 0);
        json_put_string (hit, "lead", lead);
        json_put_string (hit, "tail", start != NULL ? start + strlen (matched) : "");
        if (start == NULL)
          json_put_string (hit, "match", text);
      }
}

gboolean
search_page (const Visit *visit, GError **error)
{
  const char *pattern = visit_parameter (visit, "q");
  if (pattern == NULL)
    return TRUE;
  Paging paging;
  if (!paging_read (visit, PAGE_ROWS, &paging, error))
    return FALSE;
  g_autofree char *limit = g_strdup_printf ("%d", MIN (paging.limit, SEARCH_MAX_LIMIT));
  if (!visit_call (visit, "found", error, "search", "regex", pattern, "job", visit_parameter (visit, "job"),
                   "since", visit_parameter (visit, "since"), "type", visit_parameter (visit, "type"),
                   "literal", visit_parameter (visit, "literal"), "context",
                   visit_parameter (visit, "context"), "limit", limit))
    return FALSE;

  if (paging.number == 1 && !visit_put (visit, "named", names_view (visit->bot, pattern, error)))
    return FALSE;

  /* The two lists turn their pages together, for as long as the longer lasts. */
  json_object *found = json_get (visit->view, "found");
  gboolean has_more_bugs = json_length (json_get (found, "bugs")) > json_length (json_get (found, "matches"));
  const char *keys[] = { has_more_bugs ? "matches" : "bugs", has_more_bugs ? "bugs" : "matches" };
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      json_put (visit->view, keys[i], json_object_get (json_get (found, keys[i])));
      paging_apply (visit, &paging, keys[i]);
      hits_split (json_get (found, keys[i]));
    }
  return TRUE;
}

static char *
location_of (Bot *bot, const char *typed)
{
  g_autoptr (json_object) found = find_view (bot, typed);
  return address_of_found (found) ?: address_of ("/search?literal=on&q=", typed);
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
