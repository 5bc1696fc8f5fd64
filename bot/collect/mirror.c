/* What the sync, the outbox and `doctor` share in reaching the tracker. */
#include "bot/collect/bugs.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#define NOT_BEFORE_KEY "tracker.not_before"
#define MAX_RETRY_AFTER (2 * HOUR)

gboolean
mirror_is_fresh (Bot *bot, gboolean *out_fresh, GError **error)
{
  g_auto (MirrorState) state = { 0 };
  if (!store_mirror_get (bot->store, &state, error))
    return FALSE;
  gboolean is_recent = !state.interrupted && bot->now - state.completed <= bot->config->stale_after;
  *out_fresh = state.completed != 0 && (bot->config->tracker.url == NULL || is_recent);
  return TRUE;
}

void
mirror_heed_retry_after (Bot *bot, const Tracker *tracker)
{
  /* Bot.now is the start of the pass, which may be long ago. */
  gint64 now = bot->clock_is_fixed ? bot->now : clock_now ();
  /* If this cannot be stored, the next pass merely asks too early. */
  if (tracker->retry_after > 0)
    store_number_set (bot->store, NOT_BEFORE_KEY, now + MIN (tracker->retry_after, MAX_RETRY_AFTER), NULL);
}

Tracker *
mirror_connect (Bot *bot, GError **error)
{
  gint64 not_before = 0;
  if (!store_number_get (bot->store, NOT_BEFORE_KEY, &not_before, error))
    return NULL;
  /* A time much further ahead comes from a clock that was wrong. */
  if (bot->now < not_before && not_before - bot->now <= 2 * MAX_RETRY_AFTER)
    {
      g_autofree char *when = time_format (not_before);
      return fail_null_with (error, ERROR_TEMPORARY, "the tracker asked to be left alone until %s", when);
    }

  g_autoptr (Tracker) tracker = tracker_open (bot->config, error);
  if (tracker == NULL || tracker->log_in (tracker, error))
    return g_steal_pointer (&tracker);
  mirror_heed_retry_after (bot, tracker);
  return NULL;
}

Site *
mirror_discover (Bot *bot, Tracker *tracker, GError **error)
{
  g_autoptr (Site) site = tracker->discover (tracker, error);
  mirror_heed_retry_after (bot, tracker);
  if (site == NULL)
    return NULL;
  for (char **product = bot->config->tracker.products; *product != NULL; product++)
    if (!site_has_product (site, *product))
      return fail_null (error,
                        "the tracker has no product '%s' that this login can see; check bugzilla.products",
                        *product);
  return store_site_put (bot->store, site, error) ? g_steal_pointer (&site) : NULL;
}

Bug *
mirror_refresh_bug (Bot *bot, Tracker *tracker, BugId id, GError **error)
{
  g_autoptr (Bug) bug = tracker->read_bug (tracker, id, error);
  mirror_heed_retry_after (bot, tracker);
  if (bug == NULL)
    return NULL;
  g_autoptr (GPtrArray) one = g_ptr_array_new ();
  g_ptr_array_add (one, bug);
  return store_bugs_put (bot->store, one, 0, NULL, error) ? g_steal_pointer (&bug) : NULL;
}

Bug *
mirror_read_bug (Bot *bot, BugId id, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (Tracker) tracker = bot->config->tracker.url != NULL ? mirror_connect (bot, &failure) : NULL;
  g_autoptr (Bug) bug = tracker != NULL ? mirror_refresh_bug (bot, tracker, id, &failure) : NULL;
  if (bug == NULL && (failure == NULL || error_is (failure, ERROR_TEMPORARY)))
    bug = store_bugs_get (bot->store, id, BUG_WHOLE, failure == NULL ? &failure : NULL);
  if (bug == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }
  if (!bug->accessible || !bot_may_show_bug (bot, id))
    return fail_null_with (error, ERROR_NOT_FOUND,
                           "bug %" G_GINT64_FORMAT " does not exist or is not accessible", id);
  return g_steal_pointer (&bug);
}
