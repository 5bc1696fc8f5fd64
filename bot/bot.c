#include "bot/bot.h"

#include "bot/ports/store_bugs.h"
#include "bot/util/clock.h"

Bot *
bot_open (const Config *config, GError **error)
{
  g_autoptr (Bot) bot = g_new0 (Bot, 1);
  bot->now = clock_now ();
  bot->is_replay = clock_is_replay ();
  bot->capabilities = AS_OPERATOR;
  bot->actor = "regbot";
  bot->templates = templates_new (config ? config->templates_dir : NULL);
  if (config == NULL)
    return g_steal_pointer (&bot);

  bot->config = config_ref (config);
  bot->config_path = config->path;
  bot->store = store_open (config->state_dir, error);
  return bot->store ? g_steal_pointer (&bot) : NULL;
}

void
bot_close (Bot *bot)
{
  g_clear_pointer (&bot->store, store_close);
  templates_free (bot->templates);
  if (bot->config != NULL)
    config_unref ((Config *)bot->config);
  g_free (bot);
}

gboolean
bot_can (const Bot *bot, Capabilities needed)
{
  return (bot->capabilities & needed) == needed;
}

gint64
bot_time_of_day (const Bot *bot)
{
  return bot->clock_is_fixed ? bot->now : clock_now ();
}

gboolean
bot_is_live (const Bot *bot)
{
  return bot->config->mode == MODE_LIVE && !bot->is_replay;
}

void
bot_progress (Bot *bot, const char *what, guint done, guint total)
{
  if (bot->progress != NULL)
    bot->progress (what, done, total);
}

gboolean
bot_may_show_bug (Bot *bot, BugId bug)
{
  g_autoptr (Bug) replayed = bot->is_replay ? store_bugs_get (bot->store, bug, BUG_FIELDS_ONLY, NULL) : NULL;
  if (replayed != NULL && replayed->created > bot->now)
    return FALSE;
  return bot_can (bot, CAN_SEE_RESTRICTED) || store_bugs_is_public (bot->store, bug);
}
