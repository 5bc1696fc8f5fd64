/* Keeps the stored index in step with the mirror, bug by bug. */
#pragma once

#include "bot/bot.h"

/* Indexes the bugs that are new or have changed; next to free when there are none. Call it outside any
 * transaction. */
gboolean bug_index_update (Bot *bot, GError **error);
