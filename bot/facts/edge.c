/* A blocked-edge draft, from an assessment and the stored payloads. */
#include "bot/facts/impact.h"
#include "bot/impact/blocked_edge.h"
#include "bot/ports/store_payloads.h"

/* A JSON string is a YAML scalar too, and stays on one line. */
static void
put_scalars (json_object *edge)
{
  static const char *const keys[] = { "to", "from", "url", "name", "message", "fixed_in", "promql" };
  json_object *yaml = json_put_object (edge, "yaml");
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if (json_get (edge, keys[i]) != NULL)
      json_put_string (yaml, keys[i], json_format (json_get (edge, keys[i])));
}

static json_object *
edge_to_json (const BlockedEdge *edge, const char *message)
{
  json_object *shown = json_object_new_object ();
  json_put_string (shown, "file", edge->file);
  json_put_string (shown, "to", edge->to);
  json_put_string (shown, "from", edge->from);
  json_put_string (shown, "url", edge->url);
  json_put_string (shown, "name", edge->name);
  json_put_string (shown, "message", message);
  json_put_string (shown, "fixed_in", edge->fixed_in);
  json_put_strings (shown, "unmatched_variants", (GStrv)edge->unmatched_variants->pdata);
  json_put_string (shown, "promql", edge->promql);
  put_scalars (shown);
  return shown;
}

json_object *
impact_blocked_edge (Bot *bot, const Assessment *assessment, json_object *facts, const char *to,
                     const char *url, GError **error)
{
  g_autoptr (GPtrArray) payloads = store_payloads_list (bot->store, NULL, bot->now, error);
  if (payloads == NULL)
    return NULL;
  g_autofree char *message =
      templates_render (bot->templates, "impact/risk-message", facts, escape_line, error);
  if (message == NULL)
    return NULL;

  const Measurements *measurements = &assessment->measurements;
  g_auto (GStrv) from_releases = json_get_strings (json_get (facts, "updates"), "from_releases");
  EdgeFacts known = { .bug = assessment->subject.bug,
                      .summary = json_get_string (facts, "summary"),
                      .url = json_get_string (facts, "url"),
                      .scope = &measurements->scope,
                      .from_releases = from_releases,
                      .payloads = payloads,
                      .given_to = to,
                      .given_url = url };
  if (measurements->rate.matched > 0)
    {
      known.first_affected = json_get_string (json_get (facts, "rate"), "from");
      known.last_affected = json_get_string (json_get (facts, "rate"), "to");
    }
  if (measurements->fix.state == FIX_STATE_FIXED || measurements->fix.state == FIX_STATE_TOO_EARLY)
    {
      int stopped = measurements->fix.stopped;
      gint64 since = stopped > 0 ? tallies_step (assessment->tallies, stopped)->time : 0;
      known.fixed_in = fix_trail_first_version (assessment->trail, assessment->release, since);
    }

  g_autoptr (BlockedEdge) edge = blocked_edge_draft (&bot->config->impact, &known, error);
  return edge != NULL ? edge_to_json (edge, g_strstrip (message)) : NULL;
}
