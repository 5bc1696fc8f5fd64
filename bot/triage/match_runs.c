/* The stage: learn from new passing runs, read new failed ones, and settle what that changes. */
#include "bot/match/match_runs.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/read/mask.h"
#include "bot/triage/clusters.h"
#include "bot/triage/findings_pair.h"
#include "bot/triage/state.h"
#include "bot/util/clock.h"

#define KEY_MASK_VERSION "triage.mask_version"
#define KEY_LEARNED "triage.learned_run"
#define KEY_PRUNED "triage.pruned"

/* A transaction ends after either. */
#define PAGE_RUNS 250
#define MAX_UNSTORED_ROWS 4000

/* Links stay as they are until their runs have been read again. */
static gboolean
follow_mask_version (Store *store, GError **error)
{
  gint64 version = 0;
  if (!store_number_get (store, KEY_MASK_VERSION, &version, error))
    return FALSE;
  if (version == MASK_VERSION)
    return TRUE;

  g_autoptr (Transaction) transaction = store_begin (store, error);
  return transaction != NULL && store_triage_reset (store, error) && clusters_rederive (store, error)
         && store_number_set (store, KEY_LEARNED, 0, error)
         && store_number_set (store, TRIAGE_READ_CURSOR, 0, error)
         && store_number_set (store, KEY_MASK_VERSION, MASK_VERSION, error)
         && store_commit (transaction, error);
}

/* What one run gave: a passing run's lines, or a failed run's findings. */
typedef struct
{
  RunId run;
  GArray *lines;
  GPtrArray *findings;
} Reading;

static void
reading_clear (gpointer data)
{
  Reading *reading = data;
  g_clear_pointer (&reading->lines, g_array_unref);
  g_clear_pointer (&reading->findings, g_ptr_array_unref);
}

typedef struct
{
  Triage *triage;
  gboolean passing; /* which runs it reads */
  RunId position;
  gint64 runs;
  GArray *unstored; /* Reading */
  gsize unstored_rows;
  FindingsPair *pair;
  GPtrArray *unread; /* failed runs of this page, borrowed, until there is a group of them */
} Walk;

static const char *
cursor_key (const Walk *walk)
{
  return walk->passing ? KEY_LEARNED : TRIAGE_READ_CURSOR;
}

static gboolean
read_unread (Walk *walk, GError **error)
{
  g_autoptr (GPtrArray) results = findings_pair_read (walk->pair, walk->unread, error);
  for (guint i = 0; results != NULL && i < results->len; i++)
    {
      Reading reading = { ((const Run *)walk->unread->pdata[i])->id,
                          .findings = g_ptr_array_ref (results->pdata[i]) };
      g_array_append_val (walk->unstored, reading);
      walk->unstored_rows += reading.findings->len;
    }
  g_ptr_array_set_size (walk->unread, 0);
  return results != NULL;
}

static gboolean
read_run (Walk *walk, const Run *run, GError **error)
{
  walk->position = run->id;
  if (walk->passing ? run->result != RUN_SUCCESS || !run->has_logs
                    : run->result != RUN_FAILURE && run->result != RUN_ERROR)
    return TRUE;

  walk->runs++;
  if (!walk->passing)
    {
      g_ptr_array_add (walk->unread, (Run *)run);
      return walk->unread->len < FINDINGS_GROUP || read_unread (walk, error);
    }

  Reading reading = { run->id, routine_read (walk->triage->routine, run->id, error) };
  if (reading.lines == NULL)
    return FALSE;
  g_array_append_val (walk->unstored, reading);
  walk->unstored_rows += reading.lines->len;
  return TRUE;
}

/* The cursor moves in the same transaction, so no run counts twice, whatever crashes or runs beside this. */
static gboolean
store_readings (Walk *walk, GError **error)
{
  Bot *bot = walk->triage->bot;
  RunId stored = 0;
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  if (transaction == NULL || !store_number_get (bot->store, cursor_key (walk), &stored, error))
    return FALSE;

  for (guint i = 0; i < walk->unstored->len; i++)
    {
      const Reading *reading = &g_array_index (walk->unstored, Reading, i);
      if (reading->run > stored
          && !(walk->passing ? routine_learn (walk->triage->routine, reading->lines, bot->now, error)
                             : store_findings_add (bot->store, reading->run, reading->findings, error)))
        return FALSE;
    }
  g_array_set_size (walk->unstored, 0);
  walk->unstored_rows = 0;
  walk->position = MAX (walk->position, stored);
  return store_number_set (bot->store, cursor_key (walk), walk->position, error)
         && store_commit (transaction, error);
}

static gboolean
read_page (Walk *walk, GPtrArray *runs, RunId last, GError **error)
{
  for (guint i = 0; i < runs->len && walk->unstored_rows < MAX_UNSTORED_ROWS; i++)
    {
      const Run *run = runs->pdata[i];
      if (run->id > last)
        {
          walk->position = last;
          break;
        }
      if (g_cancellable_set_error_if_cancelled (walk->triage->bot->cancellable, error)
          || !read_run (walk, run, error))
        return FALSE;
    }
  return read_unread (walk, error) && store_readings (walk, error);
}

/* Reads the runs after the walk's cursor, up to @last. */
static gboolean
walk_runs (Walk *walk, RunId last, GError **error)
{
  Store *store = walk->triage->bot->store;
  g_autoptr (GArray) unstored = g_array_new (FALSE, FALSE, sizeof (Reading));
  g_array_set_clear_func (unstored, reading_clear);
  g_autoptr (FindingsPair) pair = findings_pair_new (walk->triage->bot, walk->triage->routine);
  g_autoptr (GPtrArray) unread = g_ptr_array_new ();
  walk->unstored = unstored;
  walk->pair = pair;
  walk->unread = unread;
  if (!store_number_get (store, cursor_key (walk), &walk->position, error))
    return FALSE;

  while (walk->position < last)
    {
      RunFilter filter = { .after_id = walk->position, .by_id = TRUE, .limit = PAGE_RUNS };
      g_autoptr (GPtrArray) runs = store_runs_list (store, &filter, error);
      if (runs == NULL || runs->len == 0)
        return runs != NULL;
      if (!read_page (walk, runs, last, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
prune_daily (Bot *bot, GError **error)
{
  gint64 pruned = 0;
  if (!store_number_get (bot->store, KEY_PRUNED, &pruned, error))
    return FALSE;
  if (ABS (bot->now - pruned) < DAY)
    return TRUE;

  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  return transaction != NULL && store_triage_prune (bot->store, bot->now - bot->config->retention, error)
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
  if (!follow_mask_version (bot->store, error))
    return FALSE;
  g_autoptr (Triage) triage = triage_open (bot, error);
  if (triage == NULL)
    return FALSE;

  /* Failed runs are read only as far as passing ones have been learned from. */
  Walk passing = { triage, TRUE }, failed = { triage, FALSE };
  gboolean done = walk_runs (&passing, G_MAXINT64, error) && walk_runs (&failed, passing.position, error)
                  && triage_catch_up (triage, error) && prune_daily (bot, error);
  json_put_int (summary, "passing_runs", passing.runs);
  json_put_int (summary, "failed_runs", failed.runs);
  json_put_int (summary, "texts_decided", triage->decided);
  json_put_int (summary, "runs_settled", triage->settled);
  return done;
}
