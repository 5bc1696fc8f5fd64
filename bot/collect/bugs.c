/* The incremental sync of bugs. Its starting point moves only when a pass has gone through, with every bug
 * either read or on record as unread. */
#include "bot/collect/bugs.h"

#include "bot/collect/unread.h"
#include "bot/ports/store_sources.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

/* Times of change are whole seconds and are taken before the change is committed. */
#define OVERLAP (5 * MINUTE)
#define REDISCOVER_AFTER HOUR
#define RECHECK_ALL_WITHIN (10 * MINUTE)
#define MAX_REFERENCE_ROUNDS 10

typedef struct
{
  Bot *bot;
  Tracker *tracker;
  MirrorState *state;
  gint64 started;   /* by the tracker's clock */
  GHashTable *seen; /* numbers that this pass has dealt with, or will as unread ones */
  Unread *unread;
  int set_aside;
  gint64 read, changed, hidden;
} BugSync;

/* Whether @id is new to this pass. */
static gboolean
mark_seen (BugSync *sync, BugId id)
{
  return g_hash_table_add (sync->seen, g_memdup2 (&id, sizeof id));
}

static void
note_bug (BugSync *sync, BugId id, const GError *fault)
{
  g_autofree char *item = g_strdup_printf (UNREAD_BUG_PREFIX "%" G_GINT64_FORMAT, id);
  mark_seen (sync, id);
  unread_note (sync->unread, item, fault);
  sync->set_aside += fault != NULL;
}

/* Passes on @fault, unless one bug may have caused it: the server must still answer other requests. */
static gboolean
blame_a_bug (BugSync *sync, const GError *fault, GError **error)
{
  gint64 time;
  gboolean may_be_one_bug = !error_is (fault, ERROR_DENIED) && sync->set_aside < UNREAD_LIMIT
                            && sync->tracker->read_time (sync->tracker, &time, NULL);
  /* The search for that bug fails many times over, and each failure may be a time-out. */
  sync->tracker->tries_once = TRUE;
  if (!may_be_one_bug)
    g_propagate_error (error, g_error_copy (fault));
  return may_be_one_bug;
}

/* The stored copy of an unread bug stays, but must not stay public once the @listed one is restricted. */
static gboolean
follow_restriction (BugSync *sync, const Bug *listed, GError **error)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (Bug) stored =
      listed->restricted ? store_bugs_get (sync->bot->store, listed->id, BUG_WHOLE, &fault) : NULL;
  if (fault != NULL && !error_is (fault, ERROR_NOT_FOUND))
    return fail (error, "%s", fault->message);
  if (stored == NULL || stored->restricted)
    return TRUE;

  stored->restricted = TRUE;
  g_autoptr (GPtrArray) one = g_ptr_array_new ();
  g_ptr_array_add (one, stored);
  return store_bugs_put (sync->bot->store, one, 0, &sync->changed, error);
}

/* Bugs that cannot be read together are halved, until the one at fault stands alone. */
static gboolean
store_with_details (BugSync *sync, GPtrArray *bugs, GError **error)
{
  g_autoptr (GError) fault = NULL;
  if (sync->tracker->read_details (sync->tracker, bugs, &fault))
    return store_bugs_put (sync->bot->store, bugs, sync->started, &sync->changed, error);
  if (!blame_a_bug (sync, fault, error))
    return FALSE;
  if (bugs->len == 1)
    {
      const Bug *bug = bugs->pdata[0];
      note_bug (sync, bug->id, fault);
      return follow_restriction (sync, bug, error);
    }

  g_autoptr (GPtrArray) first_half = g_ptr_array_new_with_free_func ((GDestroyNotify)bug_free);
  while (first_half->len < bugs->len)
    g_ptr_array_add (first_half, g_ptr_array_steal_index (bugs, 0));
  return store_with_details (sync, first_half, error) && store_with_details (sync, bugs, error);
}

static gboolean
store_page (BugSync *sync, GPtrArray *page, GError **error)
{
  for (guint i = page->len; i-- > 0;)
    {
      const Bug *bug = page->pdata[i];
      gboolean is_current = FALSE;
      if (!store_bugs_is_current (sync->bot->store, bug, OVERLAP, &is_current, error))
        return FALSE;
      gboolean is_new = mark_seen (sync, bug->id);
      if (!is_new && !follow_restriction (sync, bug, error))
        return FALSE;
      if (!is_new || is_current)
        g_ptr_array_remove_index (page, i);
    }
  sync->read += page->len;
  return page->len == 0 || store_with_details (sync, page, error);
}

static gboolean read_pages (BugSync *sync, const TrackerQuery *query, GError **error);

/* For a page that failed with @fault: asks for its numbers alone, and reads those in two halves.
 * Moves *@after to the end of the page. */
static gboolean
read_page_in_halves (BugSync *sync, TrackerQuery query, BugId *after, const GError *fault, GError **error)
{
  query.only_ids = TRUE;
  g_autoptr (GPtrArray) page = sync->tracker->search (sync->tracker, &query, *after, error);
  if (page == NULL)
    return FALSE;

  *after = page->len > 0 ? ((const Bug *)page->pdata[page->len - 1])->id : G_MAXINT64;
  g_autoptr (GArray) ids = bug_ids_from_json (NULL);
  for (guint i = 0; i < page->len; i++)
    if (!g_hash_table_contains (sync->seen, &((Bug *)page->pdata[i])->id))
      g_array_append_val (ids, ((Bug *)page->pdata[i])->id);
  if (ids->len == 1 && page->len == 1)
    {
      note_bug (sync, *after, fault);
      return TRUE;
    }

  for (guint i = 0, half = (ids->len + 1) / 2; i < ids->len; i += half)
    {
      TrackerQuery part = { .ids = &g_array_index (ids, BugId, i), .id_count = MIN (half, ids->len - i) };
      if (!read_pages (sync, &part, error))
        return FALSE;
    }
  return TRUE;
}

/* Servers cut pages short without saying so, so only an empty page ends the search. */
static gboolean
read_pages (BugSync *sync, const TrackerQuery *query, GError **error)
{
  BugId last = query->id_count > 0 ? query->ids[query->id_count - 1] : G_MAXINT64;
  for (BugId after = 0; after < last;)
    {
      g_autoptr (GError) fault = NULL;
      g_autoptr (GPtrArray) page = sync->tracker->search (sync->tracker, query, after, &fault);
      if (error_is (fault, ERROR_FAILED))
        return fail (error, "%s", fault->message);
      if (page == NULL)
        {
          if (!blame_a_bug (sync, fault, error) || !read_page_in_halves (sync, *query, &after, fault, error))
            return FALSE;
          continue;
        }
      if (page->len == 0)
        return TRUE;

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
  g_autoptr (GError) fault = NULL;
  g_autoptr (Bug) bug = sync->tracker->read_bug (sync->tracker, id, &fault);
  if (bug == NULL && !blame_a_bug (sync, fault, error))
    return FALSE;
  note_bug (sync, id, fault);
  if (bug == NULL)
    return TRUE;

  sync->hidden += !bug->accessible;
  g_autoptr (GPtrArray) one = g_ptr_array_new ();
  g_ptr_array_add (one, bug);
  return store_bugs_put (sync->bot->store, one, 0, NULL, error);
}

/* The bugs that earlier passes could not read are kept out of the batches, which they would spoil. */
static void
reserve_unread_bugs (BugSync *sync)
{
  json_object_object_foreach (unread_known (sync->unread), item, row)
    {
      (void)item;
      mark_seen (sync, unread_bug (row));
    }
}

static gboolean
retry_unread_bugs (BugSync *sync, GError **error)
{
  json_object_object_foreach (unread_known (sync->unread), item, row)
    {
      (void)item;
      sync->tracker->tries_once = TRUE;
      if (sync->set_aside >= UNREAD_LIMIT)
        unread_note_cut_short (sync->unread);
      else if (!ask_directly (sync, unread_bug (row), error))
        return FALSE;
    }
  return TRUE;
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

/* A bug that is restricted or moved away just stops appearing, so each pass asks for the next few by number:
 * enough of them that its text is not shown for long, however large the mirror or rare the passes. */
static gboolean
recheck_known_bugs (BugSync *sync, GError **error)
{
  g_autoptr (GArray) known = store_bugs_ids (sync->bot->store, 0, G_MAXINT, error);
  if (known == NULL)
    return FALSE;
  gint64 limit = sync->bot->config->tracker.recheck;
  gint64 elapsed = CLAMP (sync->started - sync->state->started, 0, RECHECK_ALL_WITHIN);
  if (limit > 0)
    limit = MAX (limit, (known->len * elapsed + RECHECK_ALL_WITHIN - 1) / RECHECK_ALL_WITHIN);
  if (limit >= known->len)
    sync->state->rechecked = 0;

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

/* Moves @state on to the end of this pass. */
static gboolean
sync_bugs (Bot *bot, MirrorState *state, Unread *unread, json_object *summary, GError **error)
{
  g_autoptr (Tracker) tracker = mirror_connect (bot, error);
  if (tracker == NULL || !store_mirror_get (bot->store, state, error))
    return FALSE;
  reset_for_new_scope (&bot->config->tracker, state);

  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  BugSync sync = { bot, tracker, state, .seen = seen, .unread = unread };
  reserve_unread_bugs (&sync);
  gboolean went_through = tracker->read_time (tracker, &sync.started, error) && discover_if_due (&sync, error)
                          && read_changes (&sync, error) && recheck_known_bugs (&sync, error)
                          && retry_unread_bugs (&sync, error) && read_referenced_bugs (&sync, error);
  json_put_int (summary, "read", sync.read);
  json_put_int (summary, "changed", sync.changed);
  json_put_int (summary, "hidden", sync.hidden);
  mirror_heed_retry_after (bot, tracker);

  state->started = sync.started;
  return went_through && store_bugs_revision (bot->store, &state->revision, error);
}

gboolean
collect_bugs (Bot *bot, json_object *summary, GError **error)
{
  if (bot->config->tracker.url == NULL)
    return TRUE;
  g_autoptr (Unread) unread = unread_open (bot, SOURCE_TRACKER, TRACKER_SOURCE_NAME, error);
  if (unread == NULL)
    return FALSE;

  g_auto (MirrorState) state = { 0 };
  g_autoptr (GError) source_failure = NULL;
  gboolean went_through = sync_bugs (bot, &state, unread, summary, &source_failure);

  g_autoptr (GError) failure = NULL;
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  if (transaction == NULL || !unread_conclude (unread, source_failure, summary, &failure, error))
    return FALSE;
  if (!went_through)
    {
      mirror_state_clear (&state);
      if (!store_mirror_get (bot->store, &state, error))
        return FALSE;
    }
  state.interrupted = failure != NULL;
  if (failure == NULL)
    state.completed = bot->now;
  if (!store_mirror_put (bot->store, &state, error) || !store_commit (transaction, error))
    return FALSE;
  return failure == NULL || fail_with (error, failure->code, "%s", failure->message);
}
