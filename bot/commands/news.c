#include "bot/views/news.h"

#include "bot/commands/command.h"

static json_object *
news_run (Bot *bot, json_object *args, GError **error)
{
  return news_view (bot, bot->now - json_get_int (args, "since"), json_get_int (args, "limit"), error);
}

static const Param params[] = {
  { "since", PARAM_DURATION, .fallback = "1d" },
  { "limit", PARAM_COUNT, .fallback = "6" },
  { 0 },
};
const Command command_news = { "news", news_run, params };
