#include "bot/facts/project.h"

#include "bot/ports/store_project.h"

gboolean
project_put (Bot *bot, json_object *view, GError **error)
{
  ProjectTraits traits;
  if (!store_project_traits (bot->store, &traits, error))
    return FALSE;
  traits.has_payloads |= bot->config->payloads->len > 0;
  json_object *project = json_put_object (view, "project");
  json_put_bool (project, "has_payloads", traits.has_payloads);
  json_put_bool (project, "has_upgrades", traits.has_upgrades);
  json_put_bool (project, "has_fleet", traits.has_payloads || traits.has_upgrades);
  return TRUE;
}
