/* Whether to believe the system clock. A wrong clock looks just like a long downtime, so a time is believed
 * only once the clock has gone on from it for a day. */
#pragma once

#include "bot/bot.h"

typedef struct
{
  gint64 safe_time;    /* Bot.now, or after a jump forward the last time that is believed */
  gboolean is_steady;  /* Bot.now is within a few days of that time */
  gboolean has_leaped; /* it is months later, so what regbot would say unasked is likely to be wrong */
} ClockState;

/* Neither doubts the clock of a replay. Recording is for once in every pass. */
gboolean steady_clock_read (Bot *bot, ClockState *out_state, GError **error);
gboolean steady_clock_record (Bot *bot, GError **error);
