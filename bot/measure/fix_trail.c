#include "bot/measure/fix_trail.h"

#include "bot/model/version.h"

Track *
track_new (Change *change, FixOrigin origin)
{
  Track *track = g_new (Track, 1);
  *track = (Track){ change, origin, .reverts = g_ptr_array_new_with_free_func ((GDestroyNotify)track_free) };
  return track;
}

void
track_free (Track *track)
{
  change_free (track->change);
  g_free (track->held);
  g_free (track->live);
  g_ptr_array_unref (track->reverts);
  g_free (track);
}

static void
track_undo (Track *track, const Track *revert, guint payloads)
{
  gboolean shipped = FALSE;
  for (guint i = 0; i < payloads; i++)
    {
      shipped |= revert->held[i] == FIX_PRESENT;
      if (revert->live[i] == FIX_PRESENT)
        track->live[i] = FIX_ABSENT;
      else if (revert->live[i] == FIX_UNKNOWN && revert->change->commit != NULL
               && track->live[i] == FIX_PRESENT)
        track->live[i] = FIX_UNKNOWN;
    }
  if (revert->reverted_by != NULL)
    return;

  track->reverted_by = revert->change;
  track->revert_unshipped = !shipped;
}

static void
track_settle (Track *track, guint payloads)
{
  track->live = g_memdup2 (track->held, sizeof (FixPresence) * payloads);
  for (guint i = 0; i < track->reverts->len; i++)
    {
      track_settle (track->reverts->pdata[i], payloads);
      track_undo (track, track->reverts->pdata[i], payloads);
    }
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
  gboolean unknown = FALSE;
  for (guint i = 0; i < tracks->len; i++)
    {
      FixPresence live = ((Track *)tracks->pdata[i])->live[place];
      if (live == FIX_ABSENT && needed->len > 0)
        return FIX_ABSENT;
      unknown |= live == FIX_UNKNOWN;
    }
  if (unknown)
    return FIX_UNKNOWN;
  return needed->len > 0 ? FIX_PRESENT : FIX_ABSENT;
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
      gboolean unreadable = live == FIX_UNKNOWN && track->change->commit != NULL;
      /* Where branches are merged upwards, a stream gets the copy after the fix itself. */
      gboolean is_spare =
          track->copy_of != NULL && latest_known (trail, line, track->copy_of->live) == FIX_PRESENT;
      if ((stands || unreadable) && !is_spare)
        g_ptr_array_add (needed, track);
      track->stands |= stands;
      reverted |= !stands && latest_known (trail, line, track->held) == FIX_PRESENT;
    }

  FixInStream stream = { .newest = line->pdata[line->len - 1] };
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
  if (stream.first != NULL)
    stream.state = "present";
  else if (!known)
    stream.state = "unknown";
  else
    stream.state = reverted ? "reverted" : "absent";
  g_array_append_val (trail->streams, stream);
}

FixTrail *
fix_trail_new (void)
{
  FixTrail *trail = g_new0 (FixTrail, 1);
  trail->tracks = g_ptr_array_new_with_free_func ((GDestroyNotify)track_free);
  trail->unmerged = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  trail->gaps = gaps_new ();
  trail->streams = g_array_new (FALSE, FALSE, sizeof (FixInStream));
  trail->places = g_hash_table_new (g_str_hash, g_str_equal);
  return trail;
}

void
fix_trail_settle (FixTrail *trail)
{
  if (trail->tracks->len == 0)
    return;

  for (guint i = 0; i < trail->payloads->len; i++)
    g_hash_table_insert (trail->places, ((Payload *)trail->payloads->pdata[i])->name,
                         GUINT_TO_POINTER (i + 1));
  for (guint i = 0; i < trail->tracks->len; i++)
    track_settle (trail->tracks->pdata[i], trail->payloads->len);

  trail->presence = g_new0 (FixPresence, trail->payloads->len + 1);
  g_autoptr (GPtrArray) lines = payloads_by_line (trail->payloads);
  for (guint i = 0; i < lines->len; i++)
    settle_line (trail, lines->pdata[i]);
}

void
fix_trail_free (FixTrail *trail)
{
  g_ptr_array_unref (trail->unmerged);
  g_array_unref (trail->gaps);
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

static gboolean
has_stream_of (const FixTrail *trail, const char *release)
{
  for (guint i = 0; i < trail->streams->len; i++)
    if (g_str_equal (g_array_index (trail->streams, FixInStream, i).newest->release, release))
      return TRUE;
  return FALSE;
}

const char *
fix_trail_first_payload (const FixTrail *trail, const char *release)
{
  const char *own = release != NULL ? release : "";
  gboolean only_own = has_stream_of (trail, own);
  const Payload *earliest = NULL;
  for (guint i = 0; i < trail->streams->len; i++)
    {
      const Payload *first = g_array_index (trail->streams, FixInStream, i).first;
      if (first == NULL || !(only_own ? g_str_equal (first->release, own) : in_release (first, release)))
        continue;
      if (earliest == NULL || payload_compare (first, earliest) < 0)
        earliest = first;
    }
  return earliest != NULL ? earliest->name : NULL;
}

const char *
fix_trail_first_version (const FixTrail *trail, const char *release, gint64 since)
{
  const char *lowest = NULL;
  for (guint i = 0; trail->presence != NULL && i < trail->payloads->len; i++)
    {
      const Payload *payload = trail->payloads->pdata[i];
      gboolean is_final = version_is_valid (payload->name) && strchr (payload->name, '-') == NULL;
      if (is_final && payload->created >= since && trail->presence[i] == FIX_PRESENT
          && in_release (payload, release) && (lowest == NULL || version_compare (payload->name, lowest) < 0))
        lowest = payload->name;
    }
  return lowest;
}
