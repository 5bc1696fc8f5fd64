/* Half of a first backfill gives wrong onsets and rates, so the service draws no conclusions from it. */
#pragma once

#include "bot/bot.h"

/* FALSE while a CI source has stored some runs, and its first pass has not ended. */
gboolean history_is_settled (Bot *bot, gboolean *out_settled, GError **error);
