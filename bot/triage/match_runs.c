/* The stage: learn from new passing runs, read new failed ones, and settle what that changes. */
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/read/mask.h"
#include "bot/stages.h"
#include "bot/triage/clusters.h"
#include "bot/triage/findings.h"
#include "bot/triage/state.h"
#include "bot/util/clock.h"

#define KEY_MASK_VERSION "triage.mask_version"
#define KEY_LEARNED "triage.learned_run"
#define KEY_READ "triage.read_run"
#define KEY_PRUNED "triage.pruned"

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
         && store_number_set (store, KEY_LEARNED, 0, error) && store_number_set (store, KEY_READ, 0, error)
         && store_number_set (store, KEY_MASK_VERSION, MASK_VERSION, error)
         && store_commit (transaction, error);
}

typedef struct
{
  const char *cursor;
  gboolean (*wants) (const Run *run);
  gboolean (*visit) (Triage *triage, const Run *run, GError **error);
  gint64 visited;
} Walk;

/* Visits the runs after the walk's cursor, up to @last. A crash repeats at most one page. */
static gboolean
walk_runs (Triage *triage, Walk *walk, RunId *last, GError **error)
{
  Bot *bot = triage->bot;
  RunFilter filter = { .by_id = TRUE, .limit = TRIAGE_BATCH };
  if (!store_number_get (bot->store, walk->cursor, &filter.after_id, error))
    return FALSE;

  while (filter.after_id < *last)
    {
      g_autoptr (GPtrArray) runs = store_runs_list (bot->store, &filter, error);
      if (runs == NULL)
        return FALSE;
      if (runs->len == 0)
        break;
      for (guint i = 0; i < runs->len && ((Run *)runs->pdata[i])->id <= *last; i++)
        {
          const Run *run = runs->pdata[i];
          if (g_cancellable_set_error_if_cancelled (bot->cancellable, error)
              || (walk->wants (run) && !walk->visit (triage, run, error)))
            return FALSE;
          walk->visited += walk->wants (run);
          filter.after_id = run->id;
        }
      if (((Run *)runs->pdata[runs->len - 1])->id > *last)
        filter.after_id = *last;
      if (!store_number_set (bot->store, walk->cursor, filter.after_id, error))
        return FALSE;
    }
  *last = filter.after_id;
  return TRUE;
}

static gboolean
is_passing_with_logs (const Run *run)
{
  return run->result == RUN_SUCCESS && run->has_logs;
}

static gboolean
learn_from (Triage *triage, const Run *run, GError **error)
{
  return routine_learn (triage->routine, run->id, triage->bot->now, error);
}

static gboolean
is_failed (const Run *run)
{
  return run->result == RUN_FAILURE || run->result == RUN_ERROR;
}

static gboolean
read_findings (Triage *triage, const Run *run, GError **error)
{
  Store *store = triage->bot->store;
  g_autoptr (GPtrArray) findings = findings_read (store, triage->routine, run, error);
  g_autoptr (Transaction) transaction = findings != NULL ? store_begin (store, error) : NULL;
  return transaction != NULL && store_findings_add (store, run->id, findings, error)
         && store_commit (transaction, error);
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
  gboolean done = store_number_get (bot->store, KEY_READ, &last, error);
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
  RunId last = G_MAXINT64;
  Walk learning = { KEY_LEARNED, is_passing_with_logs, learn_from };
  Walk reading = { KEY_READ, is_failed, read_findings };
  gboolean done = walk_runs (triage, &learning, &last, error) && walk_runs (triage, &reading, &last, error)
                  && triage_catch_up (triage, error) && prune_daily (bot, error);
  json_put_int (summary, "passing_runs", learning.visited);
  json_put_int (summary, "failed_runs", reading.visited);
  json_put_int (summary, "texts_decided", triage->decided);
  json_put_int (summary, "runs_settled", triage->settled);
  return done;
}
