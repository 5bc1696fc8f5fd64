/* The weeks that a report can be written for. */
#pragma once

#include "bot/bot.h"

/* [{week, first_day, last_day, complete}] from this week back to the first stored run, for at most two years.
 */
json_object *stored_weeks (Bot *bot, GError **error);
