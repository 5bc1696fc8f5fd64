#include "bot/match/clusters/company.h"

#include "bot/model/run.h"
#include "bot/ports/store_links.h"
#include "bot/util/json.h"

#include <math.h>

#define RUNS_EXAMINED 50
#define MIN_OTHER_FAULTS 3

/* A companion in this share of its runs may be the same fault, and does not count as another. */
#define SAME_FAULT_SHARE 0.8

/* Where most runs have some fault, a new one seldom comes alone either. */
#define MAX_CHANCE_OF_COMPANY 0.05

static gboolean
is_of_kind (json_object *run, RunKind kind)
{
  return g_str_equal (json_get_string (run, "kind"), run_kind_name (kind));
}

static gboolean
names_a_cause (json_object *runs)
{
  JSON_FOREACH (run, runs)
    if (json_get_bool (run, "has_cause") && !is_of_kind (run, RUN_AGGREGATE))
      return TRUE;
  return FALSE;
}

/* Each run is put down to the commonest of its other faults, so that one bad run is not several faults. */
static gboolean
always_has_various_company (json_object *runs)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  JSON_FOREACH (run, runs)
    JSON_FOREACH (other, json_get (run, "others"))
      {
        gpointer key = (gpointer)json_object_get_string (other);
        g_hash_table_insert (counts, key,
                             GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, key)) + 1));
      }

  g_autoptr (GHashTable) faults = g_hash_table_new (g_str_hash, g_str_equal);
  JSON_FOREACH (run, runs)
    {
      const char *commonest = NULL;
      guint most = 0;
      JSON_FOREACH (other, json_get (run, "others"))
        {
          guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, json_object_get_string (other)));
          if (count > most)
            commonest = json_object_get_string (other);
          most = MAX (most, count);
        }
      if (commonest == NULL || most >= SAME_FAULT_SHARE * json_length (runs))
        return FALSE;
      g_hash_table_add (faults, (gpointer)commonest);
    }
  return g_hash_table_size (faults) >= MIN_OTHER_FAULTS;
}

static gboolean
judge_wrapper (Store *store, const char *id, json_object *runs, gboolean *out_wrapper, GError **error)
{
  *out_wrapper = json_length (runs) > 0 && !names_a_cause (runs);
  if (*out_wrapper || !always_has_various_company (runs))
    return TRUE;

  Count spared = { 0 };
  if (!store_cluster_spared_runs (store, id, RUNS_EXAMINED, &spared, error))
    return FALSE;
  *out_wrapper =
      pow (spared.matched / (spared.runs + 1.0), (double)json_length (runs)) < MAX_CHANCE_OF_COMPANY;
  return TRUE;
}

gboolean
cluster_is_wrapper (Store *store, const char *id, gboolean *out_wrapper, GError **error)
{
  g_autoptr (json_object) runs = store_cluster_company (store, id, RUNS_EXAMINED, error);
  return runs != NULL && judge_wrapper (store, id, runs, out_wrapper, error);
}

static gboolean
are_of_one_pull_request (json_object *runs)
{
  gint64 first = json_get_int (json_at (runs, 0), "pull_request");
  JSON_FOREACH (run, runs)
    if (!is_of_kind (run, RUN_PRESUBMIT) || json_get_int (run, "pull_request") != first)
      return FALSE;
  return first != 0 || json_length (runs) == 1;
}

gboolean
cluster_needs_bug (Store *store, const char *id, gboolean *out_needs, GError **error)
{
  g_autoptr (json_object) runs = store_cluster_company (store, id, RUNS_EXAMINED, error);
  gboolean is_wrapper = FALSE;
  if (runs == NULL || !judge_wrapper (store, id, runs, &is_wrapper, error))
    return FALSE;
  *out_needs = !is_wrapper && !are_of_one_pull_request (runs);
  return TRUE;
}
