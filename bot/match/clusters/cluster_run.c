/* One run's clusters: a place for each fault that its links leave unexplained. */
#include "bot/match/clusters/clusters.h"
#include "bot/match/clusters/merges.h"
#include "bot/match/clusters/unexplained.h"
#include "bot/match/corrections/corrections.h"
#include "bot/match/state.h"
#include "bot/ports/store_symptoms.h"
#include "bot/text/digest.h"

#define MAX_REVISITED 100000

typedef struct
{
  Triage *triage;
  Store *store;
  const Run *run;
  GPtrArray *places; /* a Link for each of the run's clusters */
} Placing;

/* @occurrence is NULL for a run that failed without a word. */
static Link *
link_new_for_occurrence (Placing *placing, const Occurrence *occurrence, GError **error)
{
  g_autoptr (Link) link = g_new0 (Link, 1);
  link->run = placing->run->id;
  link->confidence = 1;
  link->signature = g_strdup (occurrence != NULL ? occurrence->symptom.headline : "");
  if (occurrence != NULL
      && !link_take_evidence (placing->store, link, occurrence, occurrence->symptom.main_number, error))
    return NULL;
  link->signatures = g_strdupv ((char *[]){ link->signature, NULL });
  return g_steal_pointer (&link);
}

static gboolean
place (Placing *placing, const char *home, const Occurrence *occurrence, GError **error)
{
  g_autofree char *cluster = store_cluster_root (placing->store, home, error);
  if (cluster == NULL)
    return FALSE;
  Link *link = NULL;
  for (guint i = 0; link == NULL && i < placing->places->len; i++)
    if (g_str_equal (((Link *)placing->places->pdata[i])->cluster, cluster))
      link = placing->places->pdata[i];

  if (link == NULL)
    {
      if ((link = link_new_for_occurrence (placing, occurrence, error)) == NULL)
        return FALSE;
      link->cluster = g_strdup (cluster);
      g_ptr_array_add (placing->places, link);
    }
  link->failures += occurrence != NULL && occurrence->symptom.test != NULL;
  return TRUE;
}

static char *
find_or_found (Placing *placing, const ClusterSeed *seed, GError **error)
{
  g_autofree char *id = NULL;
  return cluster_find (placing->triage, seed, &id, error) ? g_steal_pointer (&id) : NULL;
}

/* Its earlier runs may have put the symptom in an outage's cluster, so they are placed again. */
static gboolean
give_home (Placing *placing, Occurrence *failure, GError **error)
{
  Symptom *symptom = &failure->symptom;
  symptom->cluster =
      find_or_found (placing, &(ClusterSeed){ symptom->test, symptom->sample, placing->run->job }, error);
  return symptom->cluster != NULL
         && store_symptom_set_cluster (placing->store, symptom->id, symptom->cluster, error)
         && store_recluster_symptom (placing->store, symptom->id, G_MAXINT, error)
         && cluster_join_streak (placing->store, placing->run, failure, error);
}

/* The cluster of a row of the same test as @failure, or NULL. */
static const char *
home_of_other_row (GPtrArray *fault, const Occurrence *failure)
{
  for (guint i = 0; i < fault->len; i++)
    {
      const Occurrence *other = fault->pdata[i];
      if (other->symptom.cluster != NULL && failures_are_rows (failure, other))
        return other->symptom.cluster;
    }
  return NULL;
}

/* A row gets a cluster of its own only once it fails without the others. */
static gboolean
place_fault (Placing *placing, GPtrArray *fault, GError **error)
{
  for (guint i = 0; i < fault->len; i++)
    {
      Occurrence *failure = fault->pdata[i];
      const char *shared = failure->symptom.cluster == NULL ? home_of_other_row (fault, failure) : NULL;
      if (failure->symptom.cluster == NULL && shared == NULL && !give_home (placing, failure, error))
        return FALSE;
      if (!place (placing, shared != NULL ? shared : failure->symptom.cluster, failure, error))
        return FALSE;
    }
  return TRUE;
}

/* The first of the failures whose root cause is the commonest. */
static const Occurrence *
typical_failure (GPtrArray *fault)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_int64_hash, g_int64_equal);
  for (guint i = 0; i < fault->len; i++)
    {
      LineHash *root = &((Occurrence *)fault->pdata[i])->symptom.root;
      g_hash_table_insert (counts, root,
                           GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, root)) + 1));
    }

  const Occurrence *typical = fault->pdata[0];
  for (guint i = 1; i < fault->len; i++)
    {
      const Occurrence *failure = fault->pdata[i];
      if (GPOINTER_TO_UINT (g_hash_table_lookup (counts, &failure->symptom.root))
          > GPOINTER_TO_UINT (g_hash_table_lookup (counts, &typical->symptom.root)))
        typical = failure;
    }
  return typical;
}

/* What an outage does to a test says little about that test, so its symptoms get no cluster of their own. */
static gboolean
place_outage (Placing *placing, GPtrArray *fault, GError **error)
{
  const Occurrence *typical = typical_failure (fault);
  ClusterSeed seed = { NULL, typical->symptom.sample, placing->run->job };
  g_autofree char *outage = typical->symptom.cluster != NULL && !typical->symptom.vague
                                ? g_strdup (typical->symptom.cluster)
                                : find_or_found (placing, &seed, error);
  if (outage == NULL || !place (placing, outage, typical, error))
    return FALSE;

  for (guint i = 0; i < fault->len; i++)
    {
      const Occurrence *failure = fault->pdata[i];
      const Symptom *symptom = &failure->symptom;
      gboolean stands_alone = symptom->cluster != NULL && !symptom->vague;
      if (failure != typical && !place (placing, stands_alone ? symptom->cluster : outage, failure, error))
        return FALSE;
    }
  return TRUE;
}

/* A run that failed without a word goes with the others of its job. */
static gboolean
place_by_job (Placing *placing, GError **error)
{
  g_autofree char *id = find_or_found (placing, &(ClusterSeed){ NULL, "", placing->run->job }, error);
  return id != NULL && place (placing, id, NULL, error);
}

static gboolean
is_first_visit (Triage *triage, gint64 id)
{
  return g_hash_table_size (triage->revisited) < MAX_REVISITED && hash_set_add (triage->revisited, id);
}

/* While a bug or a symptom is young, this run may change what its earlier runs are taken to show. */
static gboolean
revisit_young (Placing *placing, GPtrArray *failures, GPtrArray *links, GError **error)
{
  for (guint i = 0; i < links->len; i++)
    {
      BugId bug = ((Link *)links->pdata[i])->bug;
      if (is_first_visit (placing->triage, bug)
          && !store_recluster_bug (placing->store, bug, SETTLED_RUNS, error))
        return FALSE;
    }
  for (guint i = 0; failures->len < OUTAGE_TESTS && i < failures->len; i++)
    {
      const Occurrence *failure = failures->pdata[i];
      if (failure->bug == 0 && is_first_visit (placing->triage, failure->symptom.id)
          && !store_recluster_symptom (placing->store, failure->symptom.id, SETTLED_RUNS, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
place_failures (Placing *placing, GError **error)
{
  g_autoptr (GPtrArray) links = store_run_links (placing->store, placing->run->id, error);
  g_autoptr (GPtrArray) failures =
      links != NULL ? store_occurrences_list (placing->store, placing->run->id, OCCURRENCES_FAILURES, error)
                    : NULL;
  if (failures == NULL)
    return FALSE;
  if (failures->len == 0)
    return links->len > 0 || place_by_job (placing, error);

  g_autoptr (GPtrArray) faults = faults_unexplained (placing->store, failures, links, error);
  for (guint i = 0; faults != NULL && i < faults->len; i++)
    {
      GPtrArray *fault = faults->pdata[i];
      if (!(fault->len >= OUTAGE_TESTS ? place_outage : place_fault) (placing, fault, error))
        return FALSE;
    }
  return faults != NULL && revisit_young (placing, failures, links, error);
}

/* The runs of a cluster that a person linked go to the bug instead, unless they were unlinked since. */
static gboolean
store_place (Placing *placing, Link *link, GError **error)
{
  GPtrArray *corrections = placing->triage->corrections;
  const Correction *correction = correction_linking_cluster (corrections, link->cluster);
  const Correction *on_run =
      correction != NULL ? correction_on_run (corrections, correction->original, placing->run) : NULL;
  const Correction *on_line =
      correction != NULL ? correction_on_line (corrections, correction->original, link->text) : NULL;
  if (correction != NULL && (on_run == NULL || on_run->linked)
      && (on_line == NULL || on_line->linked || on_line->id < correction->id))
    {
      link->bug = correction->original;
      link->quoted_in = correction->bug;
      link->origin = LINK_PERSON;
      link->actor = g_strdup (correction->actor);
    }
  return store_link_add (placing->store, link, error);
}

gboolean
cluster_run (Triage *triage, const Run *run, GError **error)
{
  if (!run_is_matched (run))
    return TRUE;

  g_autoptr (GPtrArray) places = g_ptr_array_new_with_free_func ((GDestroyNotify)link_free);
  Placing placing = { triage, triage->bot->store, run, places };
  if (!place_failures (&placing, error))
    return FALSE;
  for (guint i = 0; i < places->len; i++)
    if (!store_place (&placing, places->pdata[i], error))
      return FALSE;
  return TRUE;
}
