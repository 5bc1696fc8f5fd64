#include "bot/views/impact.h"

#include "bot/facts/impact.h"
#include "bot/facts/subject_facts.h"

json_object *
impact_view (Bot *bot, Subject subject, const ImpactRequest *request, GError **error)
{
  g_autoptr (Assessment) assessment = subject_assess (bot, subject, request->release, error);
  g_autoptr (json_object) facts = assessment != NULL ? impact_facts (bot, assessment, error) : NULL;
  if (facts == NULL)
    return NULL;

  if (request->form != NULL)
    json_put_string (facts, "form", request->form);
  g_autofree char *statement = impact_render (bot, facts, error);
  if (statement == NULL)
    return NULL;
  if (request->with_blocked_edge)
    {
      json_object *edge = impact_blocked_edge (bot, assessment, facts, request->to, request->url, error);
      if (edge == NULL)
        return NULL;
      json_put (facts, "blocked_edge", edge);
    }
  json_put_string (facts, "statement", statement);
  return g_steal_pointer (&facts);
}
