#include "bot/facts/fix_trail.h"

#include "bot/facts/changes.h"
#include "bot/facts/fixes.h"
#include "bot/facts/presence.h"
#include "bot/model/version.h"
#include "bot/ports/store_payloads.h"

#define MAX_REVERT_DEPTH 6

/* A fix or a revert, followed through FixTrail.payloads. */
typedef struct
{
  FixPresence *held;        /* whether each payload has its commit */
  FixPresence *live;        /* and no revert of it that is itself live */
  json_object *reverted_by; /* the latest revert that is not reverted in turn, or NULL */
  gboolean revert_unshipped;
  gboolean stands; /* in the newest payload of some stream */
} Track;

typedef struct
{
  const Payload *newest;
  const Payload *first; /* from which on the fix is present, or NULL */
  const char *state;
} Stream;

struct FixTrail
{
  Fixes *fixes;
  GPtrArray *tracks;   /* Track, one for each fix */
  GPtrArray *payloads; /* NULL when there is no fix */
  GHashTable *places;  /* a payload's name to its index + 1 */
  FixPresence *presence;
  GArray *streams; /* Stream */
};

static void
track_free (Track *track)
{
  g_free (track->held);
  g_free (track->live);
  json_object_put (track->reverted_by);
  g_free (track);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Track, track_free)

static void
track_undo (Track *track, const Track *revert, const Change *change, guint count)
{
  gboolean shipped = FALSE;
  for (guint i = 0; i < count; i++)
    {
      shipped |= revert->held[i] == FIX_PRESENT;
      if (revert->live[i] == FIX_PRESENT)
        track->live[i] = FIX_ABSENT;
      else if (revert->live[i] == FIX_UNKNOWN && change->commit != NULL && track->live[i] == FIX_PRESENT)
        track->live[i] = FIX_UNKNOWN;
    }
  if (revert->reverted_by != NULL)
    return;

  json_object_put (track->reverted_by);
  track->reverted_by = change_to_json (change);
  track->revert_unshipped = !shipped;
}

static Track *
track_follow (FixTrail *trail, Bot *bot, Repositories *repositories, const Change *change, int depth,
              GError **error)
{
  g_autoptr (Track) track = g_new0 (Track, 1);
  track->held = presence_of_change (bot, repositories, change, trail->payloads, trail->fixes->gaps, error);
  g_autoptr (GPtrArray) reverts =
      track->held != NULL
          ? store_changes_that_revert (bot->store, change->repository, change->merged, bot->now, error)
          : NULL;
  if (reverts == NULL)
    return NULL;

  track->live = g_memdup2 (track->held, sizeof (FixPresence) * (trail->payloads->len + 1));
  for (guint i = 0; i < reverts->len && depth < MAX_REVERT_DEPTH; i++)
    {
      if (!change_reverts (reverts->pdata[i], change))
        continue;
      g_autoptr (Track) revert = track_follow (trail, bot, repositories, reverts->pdata[i], depth + 1, error);
      if (revert == NULL)
        return NULL;
      track_undo (track, revert, reverts->pdata[i], trail->payloads->len);
    }
  return g_steal_pointer (&track);
}

static guint
place_of (const FixTrail *trail, const Payload *payload)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (trail->places, payload->name)) - 1;
}

/* What @presence says of the newest payload of @line that it knows. */
static FixPresence
latest_known (const FixTrail *trail, const GPtrArray *line, const FixPresence *presence)
{
  FixPresence latest = FIX_UNKNOWN;
  for (guint i = line->len; latest == FIX_UNKNOWN && i-- > 0;)
    latest = presence[place_of (trail, line->pdata[i])];
  return latest;
}

/* Whether payload @place has all of @needed (Track), or with none of those, certainly lacks a fix. */
static FixPresence
presence_of_all (const FixTrail *trail, const GPtrArray *needed, guint place)
{
  const GPtrArray *tracks = needed->len > 0 ? needed : trail->tracks;
  gboolean unknown = FALSE, lacks = needed->len == 0;
  for (guint i = 0; i < tracks->len; i++)
    {
      FixPresence live = ((Track *)tracks->pdata[i])->live[place];
      if (live == FIX_ABSENT && needed->len > 0)
        return FIX_ABSENT;
      unknown |= live == FIX_UNKNOWN;
    }
  return unknown ? FIX_UNKNOWN : lacks ? FIX_ABSENT : FIX_PRESENT;
}

static void
settle_line (FixTrail *trail, const GPtrArray *line)
{
  gboolean reverted = FALSE;
  g_autoptr (GPtrArray) needed = g_ptr_array_new ();
  for (guint i = 0; i < trail->tracks->len; i++)
    {
      Track *track = trail->tracks->pdata[i];
      FixPresence live = latest_known (trail, line, track->live);
      gboolean stands = live == FIX_PRESENT && !track->revert_unshipped;
      gboolean unreadable =
          live == FIX_UNKNOWN && ((Change *)trail->fixes->changes->pdata[i])->commit != NULL;
      if (stands || unreadable)
        g_ptr_array_add (needed, track);
      track->stands |= stands;
      reverted |= !stands && latest_known (trail, line, track->held) == FIX_PRESENT;
    }

  Stream stream = { .newest = line->pdata[line->len - 1] };
  for (guint i = 0; i < line->len; i++)
    {
      guint place = place_of (trail, line->pdata[i]);
      trail->presence[place] = presence_of_all (trail, needed, place);
      if (trail->presence[place] == FIX_ABSENT)
        stream.first = NULL;
      else if (trail->presence[place] == FIX_PRESENT && stream.first == NULL)
        stream.first = line->pdata[i];
    }
  gboolean known = latest_known (trail, line, trail->presence) != FIX_UNKNOWN && needed->len == 0;
  stream.state = stream.first != NULL ? "present" : !known ? "unknown" : reverted ? "reverted" : "absent";
  g_array_append_val (trail->streams, stream);
}

/* Takes over @fixes. */
static FixTrail *
trail_new (Bot *bot, Repositories *repositories, Fixes *fixes, GError **error)
{
  g_autoptr (FixTrail) trail = g_new0 (FixTrail, 1);
  trail->fixes = fixes;
  trail->tracks = g_ptr_array_new_with_free_func ((GDestroyNotify)track_free);
  trail->places = g_hash_table_new (g_str_hash, g_str_equal);
  trail->streams = g_array_new (FALSE, FALSE, sizeof (Stream));
  if (fixes->changes->len == 0)
    return g_steal_pointer (&trail);
  if ((trail->payloads = store_payloads_list (bot->store, NULL, bot->now, error)) == NULL)
    return NULL;

  for (guint i = 0; i < trail->payloads->len; i++)
    g_hash_table_insert (trail->places, ((Payload *)trail->payloads->pdata[i])->name,
                         GUINT_TO_POINTER (i + 1));
  for (guint i = 0; i < fixes->changes->len; i++)
    {
      Track *track = track_follow (trail, bot, repositories, fixes->changes->pdata[i], 0, error);
      if (track == NULL)
        return NULL;
      g_ptr_array_add (trail->tracks, track);
    }

  trail->presence = g_new0 (FixPresence, trail->payloads->len + 1);
  g_autoptr (GPtrArray) lines = payloads_by_line (trail->payloads);
  for (guint i = 0; i < lines->len; i++)
    settle_line (trail, lines->pdata[i]);
  return g_steal_pointer (&trail);
}

FixTrail *
fix_trail_load (Bot *bot, BugId bug, GError **error)
{
  g_autoptr (Repositories) repositories = repositories_for (bot);
  Fixes *fixes = fixes_of_bug (bot, repositories, bug, error);
  return fixes != NULL ? trail_new (bot, repositories, fixes, error) : NULL;
}

FixTrail *
fix_trail_of_change (Bot *bot, Change *change, GError **error)
{
  g_autoptr (Repositories) repositories = repositories_for (bot);
  Fixes *fixes = fixes_new ();
  fixes_add (fixes, change, FIX_FROM_PERSON);
  return trail_new (bot, repositories, fixes, error);
}

void
fix_trail_free (FixTrail *trail)
{
  fixes_free (trail->fixes);
  g_ptr_array_unref (trail->tracks);
  g_hash_table_unref (trail->places);
  g_array_unref (trail->streams);
  g_clear_pointer (&trail->payloads, g_ptr_array_unref);
  g_free (trail->presence);
  g_free (trail);
}

gboolean
fix_trail_has_fix (const FixTrail *trail)
{
  for (guint i = 0; i < trail->tracks->len; i++)
    {
      const Track *track = trail->tracks->pdata[i];
      if (track->reverted_by == NULL || track->stands)
        return TRUE;
    }
  return FALSE;
}

gboolean
fix_trail_is_reverted (const FixTrail *trail)
{
  return trail->tracks->len > 0 && !fix_trail_has_fix (trail);
}

FixPresence
fix_trail_presence (const FixTrail *trail, const char *payload)
{
  if (trail->tracks->len == 0)
    return FIX_ABSENT;

  guint place = payload != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (trail->places, payload)) : 0;
  return place > 0 ? trail->presence[place - 1] : FIX_UNKNOWN;
}

/* Tested commits have a release only where their jobs do, and then it may differ from job to job. */
static gboolean
in_release (const Payload *payload, const char *release)
{
  return release == NULL || *payload->release == '\0' || g_str_equal (payload->release, release);
}

const char *
fix_trail_first_payload (const FixTrail *trail, const char *release)
{
  const Payload *earliest = NULL;
  for (guint i = 0; i < trail->streams->len; i++)
    {
      const Payload *first = g_array_index (trail->streams, Stream, i).first;
      if (first != NULL && in_release (first, release)
          && (earliest == NULL || payload_compare (first, earliest) < 0))
        earliest = first;
    }
  return earliest != NULL ? earliest->name : NULL;
}

const char *
fix_trail_first_version (const FixTrail *trail, const char *release)
{
  const char *lowest = NULL;
  for (guint i = 0; trail->payloads != NULL && i < trail->payloads->len; i++)
    {
      const Payload *payload = trail->payloads->pdata[i];
      gboolean is_final = version_is_valid (payload->name) && strchr (payload->name, '-') == NULL;
      if (is_final && trail->presence[i] == FIX_PRESENT && in_release (payload, release)
          && (lowest == NULL || version_compare (payload->name, lowest) < 0))
        lowest = payload->name;
    }
  return lowest;
}

json_object *
fix_trail_to_json (const FixTrail *trail)
{
  static const char *const origins[] = {
    [FIX_FROM_PERSON] = "person", [FIX_FROM_LINK] = "link", [FIX_FROM_TITLE] = "title"
  };
  json_object *facts = json_object_new_object ();
  json_object *fixes = json_put_array (facts, "fixes");
  for (guint i = 0; i < trail->tracks->len; i++)
    {
      json_object *fix = change_to_json (trail->fixes->changes->pdata[i]);
      json_put_string (fix, "origin", origins[g_array_index (trail->fixes->origins, FixOrigin, i)]);
      json_put (fix, "reverted_by", json_object_get (((Track *)trail->tracks->pdata[i])->reverted_by));
      json_append (fixes, fix);
    }

  json_object *streams = json_put_array (facts, "streams");
  for (guint i = 0; i < trail->streams->len; i++)
    {
      const Stream *stream = &g_array_index (trail->streams, Stream, i);
      json_object *entry = json_append_object (streams);
      json_put_string (entry, "stream", stream->newest->stream);
      json_put_string (entry, "release", stream->newest->release);
      json_put_string (entry, "state", stream->state);
      json_put_string (entry, "payload", stream->first != NULL ? stream->first->name : NULL);
      json_put_time (entry, "created", stream->first != NULL ? stream->first->created : 0);
    }
  json_put (facts, "unmerged", json_object_get (trail->fixes->unmerged));
  json_put (facts, "gaps", json_object_get (trail->fixes->gaps));
  return facts;
}
