/* The stage that decides. */
#pragma once

#include "bot/bot.h"

/* Puts the subjects of the actions @ids (gint64) before the policies again, and withdraws what they no longer
 * call for. What still holds keeps the text that a person has read. */
gboolean decide_recheck (Bot *bot, GArray *ids, GError **error);

gboolean decide_actions (Bot *bot, json_object *summary, GError **error);
