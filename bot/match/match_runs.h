/* The stage that links new runs to bugs, and clusters the rest. */
#pragma once

#include "bot/bot.h"

gboolean match_runs (Bot *bot, json_object *summary, GError **error);
