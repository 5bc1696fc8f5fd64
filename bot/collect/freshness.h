/* How fresh each configured source is. */
#pragma once

#include "bot/bot.h"

/* [{kind, name, last_attempt, last_success, error, stale, unread}]. A source is stale when it has had no
 * success within `stale_after`, or none ever. `unread` counts the items of bot/collect/unread.h that are not
 * dismissed; while there are any, `error` says so. */
json_object *sources_freshness (Bot *bot, GError **error);
