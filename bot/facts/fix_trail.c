#include "bot/facts/fix_trail.h"

#include "bot/facts/fixes.h"
#include "bot/facts/presence.h"
#include "bot/ports/store_changes.h"
#include "bot/ports/store_payloads.h"

#define MAX_REVERT_DEPTH 6

/* Finds the payloads that have the change, and its reverts, which are followed in turn. */
static gboolean
track_follow (Bot *bot, FixTrail *trail, Track *track, int depth, GError **error)
{
  const Change *change = track->change;
  track->held = presence_of_change (bot, change, trail->payloads, trail->gaps, error);
  if (track->held == NULL)
    return FALSE;
  g_autoptr (GPtrArray) reverts =
      store_changes_that_revert (bot->store, change->repository, change->merged, bot->now, error);
  if (reverts == NULL)
    return FALSE;

  for (guint i = 0; i < reverts->len && depth < MAX_REVERT_DEPTH; i++)
    {
      if (!change_reverts (reverts->pdata[i], change))
        continue;
      Track *revert = track_new (g_steal_pointer (&reverts->pdata[i]), track->origin);
      g_ptr_array_add (track->reverts, revert);
      if (!track_follow (bot, trail, revert, depth + 1, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
has_several_lines (const GPtrArray *payloads)
{
  for (guint i = 1; i < payloads->len; i++)
    if (!payload_same_line (payloads->pdata[0], payloads->pdata[i]))
      return TRUE;
  return FALSE;
}

/* @bug is 0 for the trail of one change. */
static gboolean
trail_follow (Bot *bot, FixTrail *trail, BugId bug, GError **error)
{
  if (trail->tracks->len == 0)
    return TRUE;
  trail->payloads = store_payloads_list (bot->store, NULL, bot->now, error);
  if (trail->payloads == NULL)
    return FALSE;
  if (has_several_lines (trail->payloads) && !fixes_add_copies (bot, bug, trail, error))
    return FALSE;

  for (guint i = 0; i < trail->tracks->len; i++)
    if (!track_follow (bot, trail, trail->tracks->pdata[i], 0, error))
      return FALSE;
  fix_trail_settle (trail);
  return TRUE;
}

FixTrail *
fix_trail_load (Bot *bot, BugId bug, GError **error)
{
  g_autoptr (FixTrail) trail = fix_trail_new ();
  if (!fixes_add_named (bot, bug, trail, error) || !trail_follow (bot, trail, bug, error))
    return NULL;
  return g_steal_pointer (&trail);
}

FixTrail *
fix_trail_of_change (Bot *bot, Change *change, FixOrigin origin, GError **error)
{
  g_autoptr (FixTrail) trail = fix_trail_new ();
  g_ptr_array_add (trail->tracks, track_new (change, origin));
  return trail_follow (bot, trail, 0, error) ? g_steal_pointer (&trail) : NULL;
}

json_object *
fix_trail_to_json (const FixTrail *trail)
{
  static const char *const origins[] = {
    [FIX_FROM_PERSON] = "person", [FIX_FROM_LINK] = "link",     [FIX_FROM_MESSAGE] = "title",
    [FIX_FROM_COPY] = "copy",     [FIX_FROM_REVERT] = "revert",
  };
  json_object *facts = json_object_new_object ();
  json_object *fixes = json_put_array (facts, "fixes");
  for (guint i = 0; i < trail->tracks->len; i++)
    {
      const Track *track = trail->tracks->pdata[i];
      json_object *fix = change_to_json (track->change);
      json_put_string (fix, "origin", origins[track->origin]);
      json_put (fix, "reverted_by", track->reverted_by != NULL ? change_to_json (track->reverted_by) : NULL);
      json_append (fixes, fix);
    }

  json_object *streams = json_put_array (facts, "streams");
  for (guint i = 0; i < trail->streams->len; i++)
    {
      const FixInStream *stream = &g_array_index (trail->streams, FixInStream, i);
      json_object *entry = json_append_object (streams);
      json_put_string (entry, "stream", stream->newest->stream);
      json_put_string (entry, "release", stream->newest->release);
      json_put_string (entry, "state", stream->state);
      json_put_string (entry, "payload", stream->first != NULL ? stream->first->name : NULL);
      json_put_time (entry, "created", stream->first != NULL ? stream->first->created : 0);
    }
  json_put_strings (facts, "unmerged", (GStrv)trail->unmerged->pdata);
  json_put (facts, "gaps", gaps_to_json (trail->gaps));
  return facts;
}
