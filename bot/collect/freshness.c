#include "bot/collect/freshness.h"

#include "bot/collect/unread.h"
#include "bot/ports/store_sources.h"

static void
put_unread (Bot *bot, json_object *source, json_object *rows)
{
  int count = 0;
  json_object *example = NULL;
  JSON_FOREACH (row, rows)
    if (!json_get_bool (row, "dismissed"))
      {
        count++;
        if (example == NULL && (unread_bug (row) == 0 || bot_may_show_bug (bot, unread_bug (row))))
          example = row;
      }
  json_put_int (source, "unread", count);
  if (count == 0)
    return;

  g_autoptr (GString) text = g_string_new (json_get_string (source, "error"));
  g_string_append_printf (text, "%s%d unread", text->len > 0 ? "; " : "", count);
  if (example != NULL)
    g_string_append_printf (text, "%s %s: %s", count > 1 ? ", such as" : ":",
                            json_get_string (example, "item"), json_get_string (example, "reason"));
  json_put_string (source, "error", text->str);
}

static gboolean
source_add (Bot *bot, json_object *sources, const char *kind, const char *name, GError **error)
{
  g_autoptr (json_object) unread = store_unread_list (bot->store, kind, name, error);
  json_object *source = unread != NULL ? store_source_get (bot->store, kind, name, error) : NULL;
  if (source == NULL)
    return FALSE;

  put_unread (bot, source, unread);
  /* A success in the future is by a wrong clock, unless this is a replay. */
  gint64 age = bot->now - json_get_time (source, "last_success");
  json_put_bool (source, "stale", (bot->clock_is_fixed ? age : ABS (age)) > bot->config->stale_after);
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
