/* Who owns what, by the configuration and the OWNERS files that syncs have read. */
#pragma once

#include "bot/bot.h"
#include "bot/suspects/owners.h"

Owners *owners_load (Bot *bot, GError **error);
