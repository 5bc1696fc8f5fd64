/* From undecided symptoms to links and clusters, in short transactions that any restart carries on from. */
#include "bot/match/clusters/merges.h"
#include "bot/match/links_lock.h"
#include "bot/match/state.h"
#include "bot/match/vetting.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"

static gboolean
is_cancelled (Triage *triage, GError **error)
{
  return g_cancellable_set_error_if_cancelled (triage->bot->cancellable, error);
}

/* The deciding is done before the transaction, and thrown away if a person or a bug got in between. */
static gboolean
decide_batch (Triage *triage, GPtrArray *symptoms, GError **error)
{
  g_autoptr (GPtrArray) matches = g_ptr_array_new_with_free_func ((GDestroyNotify)match_free);
  g_autofree const char **people = g_new0 (const char *, symptoms->len);
  for (guint i = 0; i < symptoms->len; i++)
    {
      Match *match = triage_decide_symptom (triage, symptoms->pdata[i], &people[i], error);
      if (match == NULL)
        return FALSE;
      g_ptr_array_add (matches, match);
    }

  gboolean was_stale = FALSE;
  g_autoptr (Transaction) transaction = store_begin (triage->bot->store, error);
  if (transaction == NULL || !triage_refresh (triage, &was_stale, error))
    return FALSE;
  for (guint i = 0; !was_stale && i < symptoms->len; i++, triage->decided++)
    if (!store_symptom_decide (triage->bot->store, symptoms->pdata[i], matches->pdata[i], people[i], error))
      return FALSE;
  return store_commit (transaction, error);
}

static gboolean
decide_symptoms (Triage *triage, GError **error)
{
  while (!is_cancelled (triage, error))
    {
      g_autoptr (GPtrArray) symptoms = store_symptoms_undecided (triage->bot->store, TRIAGE_BATCH, error);
      if (symptoms == NULL || symptoms->len == 0)
        return symptoms != NULL;
      if (!decide_batch (triage, symptoms, error))
        return FALSE;
    }
  return FALSE;
}

static gboolean
decide_until_nothing_is_learnt (Triage *triage, GError **error)
{
  for (gboolean found = TRUE; found;)
    if (!decide_symptoms (triage, error)
        || !learn_scaffolding (triage->bot->store, triage->bot->now, &found, error)
        || (found && !triage_relearn (triage, error)))
      return FALSE;
  return TRUE;
}

static gboolean
settle_run (Triage *triage, RunId id, SettleStep step, GError **error)
{
  Store *store = triage->bot->store;
  g_autoptr (Run) run = store_run_get (store, id, error);
  triage->settled += step == SETTLE_CLUSTERS;
  return run != NULL && store_run_clear (store, id, step, error)
         && (step == SETTLE_LINKS ? link_run (triage, run, error) : cluster_run (triage, run, error))
         && store_run_step_done (store, id, step, error);
}

static gboolean
settle_batch (Triage *triage, SettleStep step, GError **error)
{
  Store *store = triage->bot->store;
  gboolean was_stale = FALSE;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  if (transaction == NULL || !triage_refresh (triage, &was_stale, error))
    return FALSE;

  g_autoptr (GArray) runs = store_unsettled_runs (store, step, TRIAGE_BATCH, error);
  for (guint i = 0; runs != NULL && i < runs->len; i++)
    if (!settle_run (triage, g_array_index (runs, RunId, i), step, error))
      return FALSE;
  return runs != NULL && store_commit (transaction, error);
}

gboolean
settle_runs (Triage *triage, SettleStep step, GError **error)
{
  while (!is_cancelled (triage, error))
    {
      g_autoptr (GArray) waiting = store_unsettled_runs (triage->bot->store, step, 1, error);
      if (waiting == NULL || waiting->len == 0)
        return waiting != NULL;
      if (!settle_batch (triage, step, error))
        return FALSE;
    }
  return FALSE;
}

gboolean
triage_catch_up (Triage *triage, GError **error)
{
  return rescore_changes (triage, error) && decide_until_nothing_is_learnt (triage, error)
         && vet_evidence (triage->bot->store, triage->baselines, error)
         && settle_runs (triage, SETTLE_LINKS, error) && settle_runs (triage, SETTLE_CLUSTERS, error)
         && clusters_inherit (triage->bot->store, error) && settle_runs (triage, SETTLE_CLUSTERS, error)
         && clusters_review (triage, error);
}

gboolean
triage_settle (Bot *bot, GError **error)
{
  g_autoptr (LinksLock) lock = links_lock ();
  g_autoptr (Triage) triage = triage_open (bot, error);
  return triage != NULL && triage_catch_up (triage, error);
}
