/* The incremental sync of bugs. Its starting point moves only when a whole pass has succeeded. */
#include "bot/collect/bugs.h"

#include "bot/ports/store_sources.h"
#include "bot/stages.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

/* Times of change are whole seconds and are taken before the change is committed. */
#define OVERLAP (5 * MINUTE)
#define REDISCOVER_AFTER HOUR
#define MAX_REFERENCE_ROUNDS 10

typedef struct
{
  Bot *bot;
  Tracker *tracker;
  MirrorState *state;
  gint64 started;   /* by the tracker's clock */
  GHashTable *seen; /* numbers that a search gave in this pass */
  gint64 read, changed, hidden;
} BugSync;

static gboolean
store_page (BugSync *sync, GPtrArray *page, GError **error)
{
  for (guint i = page->len; i-- > 0;)
    {
      const Bug *bug = page->pdata[i];
      gboolean is_current = FALSE;
      if (!store_bugs_is_current (sync->bot->store, bug, OVERLAP, &is_current, error))
        return FALSE;
      if (!g_hash_table_add (sync->seen, g_memdup2 (&bug->id, sizeof bug->id)) || is_current)
        g_ptr_array_remove_index (page, i);
    }
  sync->read += page->len;
  return sync->tracker->read_details (sync->tracker, page, error)
         && store_bugs_put (sync->bot->store, page, sync->started, &sync->changed, error);
}

/* Servers cut pages short without saying so, so only an empty page ends the search. */
static gboolean
read_pages (BugSync *sync, const TrackerQuery *query, GError **error)
{
  BugId last = query->id_count > 0 ? query->ids[query->id_count - 1] : G_MAXINT64;
  for (BugId after = 0; after < last;)
    {
      g_autoptr (GPtrArray) page = sync->tracker->search (sync->tracker, query, after, error);
      if (page == NULL || page->len == 0)
        return page != NULL;
      after = ((Bug *)page->pdata[page->len - 1])->id;
      if (!store_page (sync, page, error))
        return FALSE;
      bot_progress (sync->bot, TRACKER_SOURCE_NAME, g_hash_table_size (sync->seen), 0);
    }
  return TRUE;
}

/* A search is silent about what it leaves out, so only a direct answer counts as "gone". */
static gboolean
ask_directly (BugSync *sync, BugId id, GError **error)
{
  g_autoptr (Bug) bug = mirror_refresh_bug (sync->bot, sync->tracker, id, error);
  sync->hidden += bug != NULL && !bug->accessible;
  return bug != NULL;
}

/* @ids are in order. */
static gboolean
read_by_number (BugSync *sync, GArray *ids, GError **error)
{
  g_autoptr (GArray) unseen = bug_ids_from_json (NULL);
  for (guint i = 0; i < ids->len; i++)
    if (!g_hash_table_contains (sync->seen, &g_array_index (ids, BugId, i)))
      g_array_append_val (unseen, g_array_index (ids, BugId, i));

  for (guint i = 0; i < unseen->len; i += TRACKER_MAX_IDS)
    {
      TrackerQuery query = { .ids = &g_array_index (unseen, BugId, i),
                             .id_count = MIN (TRACKER_MAX_IDS, unseen->len - i) };
      if (!read_pages (sync, &query, error))
        return FALSE;
      for (guint j = 0; j < query.id_count; j++)
        if (!g_hash_table_contains (sync->seen, &query.ids[j]) && !ask_directly (sync, query.ids[j], error))
          return FALSE;
    }
  return TRUE;
}

static gboolean
read_changes (BugSync *sync, GError **error)
{
  const TrackerConfig *config = &sync->bot->config->tracker;
  TrackerQuery open = { .products = config->products, .only_open = TRUE };
  TrackerQuery changed = { .products = config->products, .changed_since = sync->state->started - OVERLAP };
  if (sync->state->started != 0)
    return read_pages (sync, &changed, error);

  changed.changed_since = MIN (sync->started, sync->bot->now) - config->backfill;
  return read_pages (sync, &open, error) && read_pages (sync, &changed, error);
}

/* A bug that is restricted or moved away just stops appearing, so each pass asks for the next few by number.
 */
static gboolean
recheck_known_bugs (BugSync *sync, GError **error)
{
  gint64 limit = sync->bot->config->tracker.recheck;
  g_autoptr (GArray) ids = store_bugs_ids (sync->bot->store, sync->state->rechecked, limit + 1, error);
  if (ids == NULL)
    return FALSE;
  gboolean has_more = ids->len > limit && limit > 0;
  g_array_set_size (ids, MIN (ids->len, limit));
  sync->state->rechecked = has_more ? g_array_index (ids, BugId, limit - 1) : 0;
  return read_by_number (sync, ids, error);
}

static gboolean
read_referenced_bugs (BugSync *sync, GError **error)
{
  for (int round = 0; round < MAX_REFERENCE_ROUNDS; round++)
    {
      g_autoptr (GArray) ids = store_bugs_missing (sync->bot->store, sync->bot->config->tracker.products,
                                                   sync->state->revision, error);
      if (ids == NULL || ids->len == 0)
        return ids != NULL;
      if (!read_by_number (sync, ids, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
discover_if_due (BugSync *sync, GError **error)
{
  if (ABS (sync->started - sync->state->discovered) < REDISCOVER_AFTER)
    return TRUE;
  g_autoptr (Site) site = mirror_discover (sync->bot, sync->tracker, error);
  sync->state->discovered = sync->started;
  return site != NULL;
}

/* Another server, login or list of products starts from the beginning. */
static void
reset_for_new_scope (const TrackerConfig *config, MirrorState *state)
{
  g_autofree char *products = g_strjoinv ("\n", config->products);
  g_autofree char *scope = g_strjoin ("\n", config->url, products, config->user, NULL);
  if (g_strcmp0 (scope, state->scope) == 0)
    return;
  mirror_state_clear (state);
  *state = (MirrorState){ .scope = g_steal_pointer (&scope) };
}

static gboolean
sync_bugs (Bot *bot, json_object *summary, GError **error)
{
  g_auto (MirrorState) state = { 0 };
  g_autoptr (Tracker) tracker = mirror_connect (bot, error);
  if (tracker == NULL || !store_mirror_get (bot->store, &state, error))
    return FALSE;
  reset_for_new_scope (&bot->config->tracker, &state);

  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  BugSync sync = { bot, tracker, &state, .seen = seen };
  gboolean complete = tracker->read_time (tracker, &sync.started, error) && discover_if_due (&sync, error)
                      && read_changes (&sync, error) && recheck_known_bugs (&sync, error)
                      && read_referenced_bugs (&sync, error);
  json_put_int (summary, "read", sync.read);
  json_put_int (summary, "changed", sync.changed);
  json_put_int (summary, "hidden", sync.hidden);
  mirror_heed_retry_after (bot, tracker);

  state.started = sync.started;
  state.completed = bot->now;
  state.interrupted = FALSE;
  return complete && store_bugs_revision (bot->store, &state.revision, error)
         && store_mirror_put (bot->store, &state, error);
}

static gboolean
record_failure (Bot *bot, const GError *failure, GError **error)
{
  g_auto (MirrorState) state = { 0 };
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  if (transaction == NULL || !store_mirror_get (bot->store, &state, error))
    return FALSE;
  state.interrupted = TRUE;
  return store_mirror_put (bot->store, &state, error)
         && store_source_report (bot->store, SOURCE_TRACKER, TRACKER_SOURCE_NAME, bot->now, failure, error)
         && store_commit (transaction, error);
}

gboolean
collect_bugs (Bot *bot, json_object *summary, GError **error)
{
  g_autoptr (GError) failure = NULL;
  if (bot->config->tracker.url == NULL)
    return TRUE;
  if (sync_bugs (bot, summary, &failure))
    return store_source_report (bot->store, SOURCE_TRACKER, TRACKER_SOURCE_NAME, bot->now, NULL, error);

  if (record_failure (bot, failure, error))
    g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}
