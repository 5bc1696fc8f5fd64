#include "adapters/service/health.h"
#include "adapters/service/metrics.h"
#include "bot/collect/freshness.h"
#include "bot/model/action.h"
#include "bot/ports/store_control.h"
#include "bot/ports/store_service.h"

gboolean
health_serves (const char *path)
{
  return g_strv_contains ((const char *const[]){ "/healthz", "/readyz", "/metrics", NULL }, path);
}

static void
outbox_describe_health (json_object *outbox, json_object *control)
{
  gint64 depth = 0;
  json_object *states = json_put_object (outbox, "states");
  for (ActionState state = 0; state < ACTION_STATE_COUNT; state++)
    {
      gint64 count = json_get_int (json_get (control, "actions"), action_state_name (state));
      json_put_int (states, action_state_name (state), count);
      if (state == ACTION_SENDING || action_is_waiting (&(Action){ .state = state }))
        depth += count;
    }
  json_put_int (outbox, "depth", depth);
  json_put_bool (outbox, "paused", json_get (control, BRAKE_PAUSE) != NULL);
  json_put_bool (outbox, "alarm", json_get (control, BRAKE_ALARM) != NULL);
}

static gboolean
store_describe (json_object *health, Bot *bot, GError **error)
{
  g_autoptr (json_object) sources = sources_freshness (bot, error);
  g_autoptr (json_object) control = sources ? store_control_status (bot->store, bot->now, error) : NULL;
  g_autoptr (json_object) size = control ? store_size (bot->store, error) : NULL;
  if (size == NULL)
    return FALSE;

  JSON_FOREACH (source, sources)
    {
      json_put_bool (source, "failing", json_get (source, "error") != NULL);
      json_object_object_del (source, "error");
    }
  json_put (health, "sources", g_steal_pointer (&sources));
  outbox_describe_health (json_put_object (health, "outbox"), control);
  json_merge (health, size);
  return TRUE;
}

static json_object *
health_read (Setup *setup)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BotLoan) loan = bot_pool_lend (setup->health_bots, "health", &error);
  json_object *health = json_object_new_object ();
  json_put_string (health, "version", REGBOT_VERSION);
  gboolean is_readable = loan != NULL && store_describe (health, loan->bot, &error);
  json_put_bool (health, "damaged", store_damage_was_seen ());
  json_put_bool (health, "ready", is_readable && !store_damage_was_seen ());
  if (error != NULL)
    g_warning ("not ready: %s", error->message);
  return health;
}

void
health_answer (Service *service, Setup *setup, ServerRequest *request)
{
  g_autoptr (json_object) health = health_read (setup);
  if (g_str_equal (request->path, "/metrics"))
    {
      g_autofree char *text = metrics_format (service, setup->config, health);
      reply_bytes (request, MHD_HTTP_OK, METRICS_CONTENT_TYPE, text, strlen (text));
      return;
    }

  /* A restart cures neither a stale source nor a full disk, so neither fails /healthz. */
  gboolean fails = g_str_equal (request->path, "/readyz") && !json_get_bool (health, "ready");
  reply_json (request, fails ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_OK, health);
}
