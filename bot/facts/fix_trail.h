/* A bug's fixes, followed into payloads. Fixes come from "Bug N:" titles, the bug's pull-request links and
 * `regbot fixed-by`. A pull request that has not merged is no fix.
 *
 * A payload has the fix when it holds every fix that stands in the newest payload of its stream, and no
 * revert of one. So a backport counts in its own stream, and a second attempt moves the first payload
 * forward. */
#pragma once

#include "bot/bot.h"
#include "bot/model/change.h"

typedef struct FixTrail FixTrail;

typedef enum
{
  FIX_UNKNOWN, /* the payload is not stored, or git cannot be read: count the run on neither side */
  FIX_ABSENT,
  FIX_PRESENT,
} FixPresence;

/* Cheap for a bug with no fix, and reads only the store once a sync has seen the fix. */
FixTrail *fix_trail_load (Bot *bot, BugId bug, GError **error);

/* The trail of one change, as if it were a fix. Takes over @change. */
FixTrail *fix_trail_of_change (Bot *bot, Change *change, GError **error);

void fix_trail_free (FixTrail *trail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FixTrail, fix_trail_free)

/* Whether a fix has merged and is not reverted, even if no payload has it yet. */
gboolean fix_trail_has_fix (const FixTrail *trail);

/* Whether there were fixes and every one was reverted. */
gboolean fix_trail_is_reverted (const FixTrail *trail);

/* A hash look-up. @payload may be NULL. */
FixPresence fix_trail_presence (const FixTrail *trail, const char *payload);

/* The payload of @release (NULL for any) from which on the fix is present, the earliest among the streams.
 * NULL when no stream's newest payload has it. Borrowed. */
const char *fix_trail_first_payload (const FixTrail *trail, const char *release);

/* The lowest final release, such as 4.6.3, of @release (NULL for any) that has the fix; or NULL. Borrowed. */
const char *fix_trail_first_version (const FixTrail *trail, const char *release);

/* { fixes: [change_to_json() + {origin: title|link|person, reverted_by: change or null}],
 *   streams: [{stream, release, state: present|absent|reverted|unknown, payload, created}],
 *   unmerged: [url], gaps: [{repo, reason}] } */
json_object *fix_trail_to_json (const FixTrail *trail);
