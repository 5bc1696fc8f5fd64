/* A bug's fixes, followed into payloads.
 *
 * A payload has the fix when it holds every fix that stands in the newest payload of its stream, and no
 * revert of one. So a backport counts in its own stream, and a second attempt moves the first payload
 * forward. */
#pragma once

#include "bot/model/change.h"
#include "bot/model/gap.h"
#include "bot/model/payload.h"

typedef enum
{
  FIX_UNKNOWN, /* the payload is not stored, or git cannot be read: count the run on neither side */
  FIX_ABSENT,
  FIX_PRESENT,
} FixPresence;

typedef enum
{
  FIX_FROM_PERSON,
  FIX_FROM_LINK,
  FIX_FROM_MESSAGE,
  FIX_FROM_COPY,   /* a cherry-pick of another fix, or its original */
  FIX_FROM_REVERT, /* it undoes the change that is first under suspicion */
} FixOrigin;

/* A fix or a revert, followed through FixTrail.payloads. It owns its members, except the last two pointers.
 */
typedef struct Track Track;
struct Track
{
  Change *change;
  FixOrigin origin;
  FixPresence *held;  /* whether each payload has its commit */
  GPtrArray *reverts; /* Track, oldest first */

  /* These follow from the above. */
  FixPresence *live;         /* held, and no revert of it is itself live */
  gboolean revert_unshipped; /* no payload has @reverted_by yet */
  gboolean stands;           /* in the newest payload of some stream */
  const Change *reverted_by; /* the latest revert that is not reverted in turn, or NULL */

  const Track *copy_of; /* for FIX_FROM_COPY */
};

/* Takes over @change. */
Track *track_new (Change *change, FixOrigin origin);
void track_free (Track *track);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Track, track_free)

/* The fix in one stream of one release. */
typedef struct
{
  const Payload *newest;
  const Payload *first; /* from which on the fix is present, or NULL */
  const char *state;    /* present, absent, reverted or unknown */
} FixInStream;

typedef struct
{
  /* Whoever loads the trail fills these, and then calls fix_trail_settle(). */
  GPtrArray *tracks;   /* Track, one for each fix */
  GPtrArray *payloads; /* Payload, oldest first; may stay NULL when there is no fix */
  GPtrArray *unmerged; /* the pull requests, as text, that are said to be fixes and have not merged */
  GArray *gaps;        /* Gap */

  GArray *streams;       /* FixInStream */
  FixPresence *presence; /* by payload */
  GHashTable *places;    /* a payload's name to its index + 1 */
} FixTrail;

FixTrail *fix_trail_new (void);
void fix_trail_settle (FixTrail *trail);
void fix_trail_free (FixTrail *trail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FixTrail, fix_trail_free)

/* Whether a fix has merged and is not reverted, even if no payload has it yet. */
gboolean fix_trail_has_fix (const FixTrail *trail);

/* Whether there were fixes and every one was reverted. */
gboolean fix_trail_is_reverted (const FixTrail *trail);

/* A hash look-up. @payload may be NULL. */
FixPresence fix_trail_presence (const FixTrail *trail, const char *payload);

/* The payload from which on the fix is present, the earliest among the streams of @release (NULL for none).
 * Where it has no stream, those with no release stand in, and for NULL all do.
 * NULL when no stream's newest payload has it. Borrowed. */
const char *fix_trail_first_payload (const FixTrail *trail, const char *release);

/* The lowest final release, such as 4.6.3, of @release (NULL for any) that has the fix and was built
 * at @since or later; or NULL. Borrowed. */
const char *fix_trail_first_version (const FixTrail *trail, const char *release, gint64 since);
