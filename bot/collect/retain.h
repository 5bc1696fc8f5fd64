/* The stage that deletes what is older than `retention`. */
#pragma once

#include "bot/bot.h"

gboolean retain (Bot *bot, json_object *summary, GError **error);
