#include "bot/match/check/base_runs.h"

#include "bot/model/payload.h"
#include "bot/model/run_rule.h"
#include "bot/ports/store_runs.h"
#include "bot/util/clock.h"

#define MAX_RUNS 5000
/* Back from the latest of them, since a quiet branch may have had no run for months. */
#define WINDOW (30 * DAY)

static gboolean
has_one_line (GPtrArray *runs)
{
  for (guint i = 1; i < runs->len; i++)
    if (g_strcmp0 (run_variant (runs->pdata[i], VARIANT_RELEASE),
                   run_variant (runs->pdata[0], VARIANT_RELEASE))
        != 0)
      return FALSE;
  return TRUE;
}

static GPtrArray *
list_line (Store *store, const Run *run, GError **error)
{
  const char *release = run_variant (run, VARIANT_RELEASE);
  RunFilter any = { .until = run->finished, .without_presubmits = TRUE, .limit = MAX_RUNS };
  RunFilter by_branch = any, by_release = any;
  by_branch.branch = run->branch;
  by_release.release = release != NULL ? release : "";

  g_autoptr (GPtrArray) runs = store_runs_list (store, run->branch != NULL ? &by_branch : &by_release, error);
  if (runs == NULL || runs->len > 0 || (run->branch == NULL && release != NULL))
    return g_steal_pointer (&runs);
  if (run->branch != NULL)
    return store_runs_list (store, &by_release, error);

  GPtrArray *all = store_runs_list (store, &any, error);
  if (all != NULL && !has_one_line (all))
    g_ptr_array_set_size (all, 0);
  return all;
}

static gboolean
repositories_differ (const Run *first, const Run *second)
{
  if (first->repository == NULL || second->repository == NULL)
    return FALSE;
  g_autofree char *ours = repository_url_normalize (first->repository);
  g_autofree char *theirs = repository_url_normalize (second->repository);
  return g_ascii_strcasecmp (repository_name (ours), repository_name (theirs)) != 0;
}

static gboolean
variants_differ (const Run *first, const Run *second)
{
  json_object_object_foreach (first->variants, key, value)
    if (!g_str_equal (key, VARIANT_RELEASE) && run_variant (second, key) != NULL
        && g_strcmp0 (run_variant (second, key), json_object_get_string (value)) != 0)
      return TRUE;
  return FALSE;
}

static gboolean
is_base_of (const Run *base, const Run *run)
{
  /* A commit does not excuse itself by failing twice. */
  gboolean is_same_code = run->payload != NULL && g_strcmp0 (base->payload, run->payload) == 0;
  gboolean is_earlier = base->finished < run->finished || run->id == 0 || base->id < run->id;
  gboolean is_other_branch =
      run->branch != NULL && base->branch != NULL && !g_str_equal (run->branch, base->branch);
  return run_is_counted (base) && is_earlier && !is_same_code && !is_other_branch
         && !repositories_differ (base, run) && !variants_differ (base, run);
}

GPtrArray *
base_runs_list (Store *store, const Run *run, GError **error)
{
  g_autoptr (GPtrArray) line = list_line (store, run, error);
  if (line == NULL)
    return NULL;

  GPtrArray *runs = g_ptr_array_new_with_free_func ((GDestroyNotify)run_free);
  for (guint i = 0; i < line->len; i++)
    {
      const Run *base = line->pdata[i];
      if (runs->len > 0 && base->finished < ((const Run *)runs->pdata[0])->finished - WINDOW)
        break;
      if (is_base_of (base, run))
        g_ptr_array_add (runs, g_steal_pointer (&line->pdata[i]));
    }
  return runs;
}
