/* The stage: index the bugs, learn from new passing runs, read new failed ones, and settle what that changes.
 */
#include "bot/match/match_runs.h"
#include "bot/collect/steady_clock.h"
#include "bot/match/runs/reader_pair.h"
#include "bot/match/state.h"
#include "bot/ports/store_baselines.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/text/normalise.h"
#include "bot/util/clock.h"

#define KEY_TEXT_VERSION "match.text_version"
#define KEY_PRUNED "match.pruned"
#define KEY_REJUDGED "match.rejudged_run"

/* A transaction ends after either. */
#define PAGE_RUNS 250
#define MAX_UNSTORED_ROWS 4000

/* Links stay as they are until their runs have been read again. */
static gboolean
follow_text_version (Store *store, GError **error)
{
  gint64 version = 0, read = 0, rejudged = 0;
  if (!store_number_get (store, KEY_TEXT_VERSION, &version, error))
    return FALSE;
  if (version == TEXT_VERSION)
    return TRUE;

  g_autoptr (Transaction) transaction = store_begin (store, error);
  if (transaction == NULL || !store_number_get (store, TRIAGE_READ_CURSOR, &read, error)
      || !store_number_get (store, KEY_REJUDGED, &rejudged, error))
    return FALSE;
  return store_links_remember (store, rejudged, error) && store_triage_reset (store, error)
         && store_number_set (store, KEY_REJUDGED, MAX (read, rejudged), error)
         && store_number_set (store, BASELINES_CURSOR, 0, error)
         && store_number_set (store, TRIAGE_READ_CURSOR, 0, error)
         && store_number_set (store, KEY_TEXT_VERSION, TEXT_VERSION, error)
         && store_commit (transaction, error);
}

gboolean
triage_rejudged_through (Bot *bot, RunId *out_run, GError **error)
{
  return store_number_get (bot->store, KEY_REJUDGED, out_run, error);
}

typedef struct
{
  Bot *bot;
  ReaderPair *pair;
  gint64 runs;
} Walk;

/* Reads the first of @runs, until there is enough for a transaction, and gives how many it has passed. */
static gboolean
read_some (Walk *walk, GPtrArray *runs, GPtrArray *readings, guint *out_count, GError **error)
{
  gsize rows = 0;
  guint next = 0;
  while (next < runs->len && rows < MAX_UNSTORED_ROWS)
    {
      g_autoptr (GPtrArray) group = g_ptr_array_new ();
      for (; next < runs->len && group->len < READING_GROUP; next++)
        if (run_is_matched (runs->pdata[next]))
          g_ptr_array_add (group, runs->pdata[next]);
      if (g_cancellable_set_error_if_cancelled (walk->bot->cancellable, error))
        return FALSE;
      GPtrArray *read = reader_pair_read (walk->pair, group, error);
      if (read == NULL)
        return FALSE;
      for (guint i = 0; i < read->len; i++)
        rows += ((const RunOccurrences *)read->pdata[i])->occurrences->len;
      g_ptr_array_extend_and_steal (readings, read);
    }
  walk->runs += readings->len;
  *out_count = next;
  return TRUE;
}

/* Storing a run again replaces it, and the cursor moves in the same transaction, so nothing is lost or
 * counted twice, whatever crashes or runs beside this. */
static gboolean
read_page (Walk *walk, GPtrArray *runs, gboolean moves_cursor, GError **error)
{
  Store *store = walk->bot->store;
  guint count = 0;
  g_autoptr (GPtrArray) readings = g_ptr_array_new_with_free_func ((GDestroyNotify)run_occurrences_free);
  if (!read_some (walk, runs, readings, &count, error))
    return FALSE;

  RunId stored = 0, last = ((const Run *)runs->pdata[count - 1])->id;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  if (transaction == NULL || !store_number_get (store, TRIAGE_READ_CURSOR, &stored, error))
    return FALSE;
  for (guint i = 0; i < readings->len; i++)
    {
      const RunOccurrences *reading = readings->pdata[i];
      if (!store_occurrences_put (store, reading->run, reading->occurrences, reading->surplus_keys, error))
        return FALSE;
    }
  gboolean is_noted = moves_cursor ? store_number_set (store, TRIAGE_READ_CURSOR, MAX (stored, last), error)
                                   : store_unread_done (store, last, error);
  return is_noted && store_commit (transaction, error);
}

/* Reads the runs after the cursor, up to @last. */
static gboolean
read_new_runs (Walk *walk, RunId last, GError **error)
{
  for (;;)
    {
      RunFilter filter = { .by_id = TRUE, .limit = PAGE_RUNS };
      if (!store_number_get (walk->bot->store, TRIAGE_READ_CURSOR, &filter.after_id, error))
        return FALSE;
      g_autoptr (GPtrArray) runs = store_runs_list (walk->bot->store, &filter, error);
      if (runs == NULL)
        return FALSE;
      while (runs->len > 0 && ((const Run *)runs->pdata[runs->len - 1])->id > last)
        g_ptr_array_set_size (runs, runs->len - 1);
      if (runs->len == 0)
        return TRUE;
      if (!read_page (walk, runs, TRUE, error))
        return FALSE;
    }
}

static gboolean
read_runs_again (Walk *walk, GError **error)
{
  for (;;)
    {
      g_autoptr (GArray) ids = store_unread_runs (walk->bot->store, PAGE_RUNS, error);
      if (ids == NULL || ids->len == 0)
        return ids != NULL;
      g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify)run_free);
      for (guint i = 0; i < ids->len; i++)
        {
          Run *run = store_run_get (walk->bot->store, g_array_index (ids, RunId, i), error);
          if (run == NULL)
            return FALSE;
          g_ptr_array_add (runs, run);
        }
      if (!read_page (walk, runs, FALSE, error))
        return FALSE;
    }
}

static gboolean
prune_daily (Bot *bot, GError **error)
{
  gint64 pruned = 0;
  ClockState clock;
  if (!store_number_get (bot->store, KEY_PRUNED, &pruned, error) || !steady_clock_read (bot, &clock, error))
    return FALSE;
  if (bot->is_replay || !clock.is_steady || ABS (bot->now - pruned) < DAY)
    return TRUE;

  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  return transaction != NULL
         && store_triage_prune (bot->store, clock.safe_time - bot->config->retention, error)
         && store_number_set (bot->store, KEY_PRUNED, bot->now, error) && store_commit (transaction, error);
}

gboolean
triage_has_read (Bot *bot, RunId run, gboolean *out_read, GError **error)
{
  RunId last = 0;
  gboolean done = store_number_get (bot->store, TRIAGE_READ_CURSOR, &last, error);
  *out_read = run <= last;
  return done;
}

gboolean
match_runs (Bot *bot, json_object *summary, GError **error)
{
  RunId learnt = 0;
  gint64 passing = 0;
  if (!follow_text_version (bot->store, error) || !baselines_learn (bot, &learnt, &passing, error))
    return FALSE;
  g_autoptr (Triage) triage = triage_open (bot, error);
  if (triage == NULL)
    return FALSE;

  /* Failed runs are read only as far as passing ones have been learnt from. A changed bug may want a line
   * that a run had no room for, so the changes come first. */
  g_autoptr (ReaderPair) pair = reader_pair_new (bot);
  Walk walk = { bot, pair };
  gboolean done = rescore_changes (triage, error) && read_runs_again (&walk, error)
                  && read_new_runs (&walk, learnt, error) && triage_catch_up (triage, error)
                  && prune_daily (bot, error);
  json_put_int (summary, "passing_runs", passing);
  json_put_int (summary, "failed_runs", walk.runs);
  json_put_int (summary, "texts_decided", triage->decided);
  json_put_int (summary, "runs_settled", triage->settled);
  return done;
}
