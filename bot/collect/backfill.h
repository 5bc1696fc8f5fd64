/* Half of a first backfill gives wrong onsets and rates, so regbot draws no conclusions from it. */
#pragma once

#include "bot/bot.h"

/* FALSE until each CI source's first pass has ended. One that has delivered nothing, as when it hangs, is not
 * waited for once there are runs from elsewhere. */
gboolean history_is_settled (Bot *bot, gboolean *out_settled, GError **error);
