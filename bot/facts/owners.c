#include "bot/facts/owners.h"

#include "bot/ports/store_payloads.h"

Owners *
owners_load (Bot *bot, GError **error)
{
  g_autoptr (json_object) repositories = store_repositories (bot->store, error);
  if (repositories == NULL)
    return NULL;

  Owners *owners = owners_new (bot->config);
  JSON_FOREACH (repository, repositories)
    owners_add_repository (owners, json_get_string (repository, "url"),
                           json_get_string (repository, "component"));
  return owners;
}
