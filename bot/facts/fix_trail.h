/* Loads a bug's fixes and the payloads that have them. */
#pragma once

#include "bot/bot.h"
#include "bot/measure/fix_trail.h"

/* Cheap for a bug with no fix. A pull request that has not merged is no fix. */
FixTrail *fix_trail_load (Bot *bot, BugId bug, GError **error);

/* The trail of one change, as if it were a fix. Takes over @change. */
FixTrail *fix_trail_of_change (Bot *bot, Change *change, FixOrigin origin, GError **error);

/* { fixes: [change_to_json() + {origin: title|link|person|copy|revert, reverted_by: change or null}],
 *   streams: [{stream, release, state: present|absent|reverted|unknown, payload, created}],
 *   unmerged: [url], gaps: [{repo, reason}] }
 * The origin `title` stands for any part of the change's message. */
json_object *fix_trail_to_json (const FixTrail *trail);
