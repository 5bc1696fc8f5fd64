/* The state of regbot itself. */
#pragma once

#include "bot/bot.h"

/* store_control_status () with {sources: sources_freshness (), live, now, version, project}. */
json_object *status_view (Bot *bot, GError **error);
