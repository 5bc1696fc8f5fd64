#include "bot/collect/freshness.h"

#include "bot/ports/store_sources.h"

static gboolean
source_add (Bot *bot, json_object *sources, const char *kind, const char *name, GError **error)
{
  json_object *source = store_source_get (bot->store, kind, name, error);
  if (source == NULL)
    return FALSE;

  json_put_bool (source, "stale",
                 bot->now - json_get_time (source, "last_success") > bot->config->stale_after);
  json_append (sources, source);
  return TRUE;
}

json_object *
sources_freshness (Bot *bot, GError **error)
{
  const Config *config = bot->config;
  g_autoptr (json_object) sources = json_object_new_array ();
  for (guint i = 0; i < config->ci->len; i++)
    if (!source_add (bot, sources, SOURCE_CI, ((const CiConfig *)config->ci->pdata[i])->name, error))
      return NULL;
  for (guint i = 0; i < config->payloads->len; i++)
    if (!source_add (bot, sources, SOURCE_PAYLOADS,
                     ((const PayloadsConfig *)config->payloads->pdata[i])->name, error))
      return NULL;
  if (config->tracker.url != NULL && !source_add (bot, sources, SOURCE_TRACKER, TRACKER_SOURCE_NAME, error))
    return NULL;
  return g_steal_pointer (&sources);
}
