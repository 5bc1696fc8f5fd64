/* How fresh each configured source is. */
#pragma once

#include "bot/bot.h"

/* [{kind, name, last_attempt, last_success, error, stale}]. A source is stale when it has had no success
 * within `stale_after`, or none ever. It costs one row for each source. */
json_object *sources_freshness (Bot *bot, GError **error);
