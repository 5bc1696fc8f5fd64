#include "bot/collect/checks.h"
#include "bot/commands/command.h"

static json_object *
doctor_run (Bot *bot, G_GNUC_UNUSED json_object *args, G_GNUC_UNUSED GError **error)
{
  json_object *result = json_object_new_object ();
  json_object *checks = json_put_array (result, "checks");
  check_report (checks, "configuration", bot->config->path, NULL);

  g_autoptr (GError) damage = NULL;
  store_check (bot->store, &damage);
  check_report (checks, "store", bot->config->state_dir, damage);
  check_ci_sources (bot, checks);
  check_payload_sources (bot, checks);
  check_tracker (bot, checks);

  gboolean ok = TRUE;
  JSON_FOREACH (check, checks)
    ok &= json_get_bool (check, "ok");
  json_put_bool (result, "ok", ok);
  json_put_bool (result, "live", bot->config->mode == MODE_LIVE);
  return result;
}

const Command command_doctor = { "doctor", doctor_run, NULL, COMMAND_LOCAL };
