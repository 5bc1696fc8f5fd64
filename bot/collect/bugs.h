/* Keeping the mirror of the tracker's bugs. */
#pragma once

#include "bot/bot.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/tracker.h"

/* Whether "no bug matches" can be believed: the last sync was complete and is younger than
 * bugzilla.stale_after. With no server configured, an import stays fresh. */
gboolean mirror_is_fresh (Bot *bot, gboolean *out_fresh, GError **error);

/* Reads one whole bug from @tracker now and stores it. It may come back inaccessible. */
Bug *mirror_refresh_bug (Bot *bot, Tracker *tracker, BugId id, GError **error);

/* tracker_open (), unless the server has asked to be left alone. Proves the login. */
Tracker *mirror_connect (Bot *bot, GError **error);

/* After a failed call: remembers for how long the server asked to be left alone, if it did. */
void mirror_heed_retry_after (Bot *bot, const Tracker *tracker);

/* Discovers and stores the site. Fails if it lacks a configured product, whose searches would come back
 * empty. */
Site *mirror_discover (Bot *bot, Tracker *tracker, GError **error);

/* For a person's command: one whole bug from the tracker, or from the mirror when there is no tracker to
 * reach. ERROR_NOT_FOUND if neither has it, or the asker may not see it. */
Bug *mirror_read_bug (Bot *bot, BugId id, GError **error);

/* The stage that brings the copy up to date. */
gboolean collect_bugs (Bot *bot, json_object *summary, GError **error);
