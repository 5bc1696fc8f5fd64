#include "bot/views/review.h"

#include "bot/commands/command.h"

static json_object *
review_run (Bot *bot, json_object *args, GError **error)
{
  gint64 since = json_get_int (args, "since");
  return review_view (bot, since != 0 ? bot->now - since : 0, json_get_int (args, "limit"), error);
}

static const Param params[] = {
  { "since", PARAM_DURATION, .fallback = "7d" },
  { "limit", PARAM_COUNT, .fallback = "3" },
  { 0 },
};
const Command command_review = { "review", review_run, params };
