#include "adapters/cli/sample.h"
#include "adapters/service/serve.h"
#include "bot/commands/command.h"
#include "bot/stages/stages.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

static gboolean
sample_sync (Bot *bot, const Sample *sample, json_object *result, GError **error)
{
  g_autofree char *bugs = g_build_filename (sample->folder, "bugs.json", NULL);
  g_autoptr (json_object) args = json_object_new_object ();
  json_put_string (args, "file", bugs);
  g_autoptr (json_object) imported = command_call ("bugs import", bot, args, error);
  if (imported == NULL)
    return FALSE;

  json_object *pass = sync_pass (bot, SYNC_COLLECT | SYNC_PROCESS);
  json_put (result, "sync", pass);
  return json_get_bool (pass, "ok")
         || fail (error, "%s", json_get_string (json_at (json_get (pass, "errors"), 0), "message"));
}

static gboolean
conclusions_put (Bot *bot, json_object *result, GError **error)
{
  static const char *const commands[] = { "bugs", "clusters", "actions" };
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      json_object *found = command_call (commands[i], bot, NULL, error);
      if (found == NULL)
        return FALSE;
      json_put (result, commands[i], found);
    }

  json_object *examples = json_put_object (result, "first_of_kind");
  JSON_FOREACH (action, json_get (result, "actions"))
    if (json_get (examples, json_get_string (action, "kind")) == NULL)
      json_put (examples, json_get_string (action, "kind"), json_object_get (action));
  return TRUE;
}

static json_object *
demo_run (Bot *caller, json_object *args, GError **error)
{
  clock_begin_replay ();
  g_autoptr (Sample) sample = sample_unpack (json_get_string (args, "dir"), error);
  g_autofree char *path = sample ? g_build_filename (sample->folder, "regbot.yaml", NULL) : NULL;
  g_autoptr (Config) config = path ? config_load (path, error) : NULL;
  g_autoptr (Bot) bot = config ? bot_open (config, error) : NULL;
  if (bot == NULL)
    return NULL;
  bot->now = sample->now;
  bot->clock_is_fixed = TRUE;
  bot->progress = caller->progress;

  g_autoptr (json_object) result = json_object_new_object ();
  json_put_bool (result, "simulated", TRUE);
  json_put_string (result, "config", sample->temporary ? NULL : path);
  json_put_time (result, "now", sample->now);
  json_put_bool (result, "served", json_get_bool (args, "serve"));
  if (!sample_sync (bot, sample, result, error) || !conclusions_put (bot, result, error))
    return NULL;
  if (json_get_bool (args, "serve")
      && !service_run (
          &(ServeOptions){ path, sample->now, json_get_string (args, "listen"), .is_demo = TRUE }, error))
    return NULL;
  return g_steal_pointer (&result);
}

static const Param params[] = {
  { "dir", PARAM_TEXT, PARAM_LOCAL },
  { "serve", PARAM_FLAG },
  { "listen", PARAM_TEXT },
  { 0 },
};
const Command command_demo = { "demo", demo_run, params, COMMAND_LOCAL | COMMAND_STANDALONE };
