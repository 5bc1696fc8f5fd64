/* One run's clusters: a place for each fault that its links leave unexplained. */
#include "bot/ports/store_symptoms.h"
#include "bot/triage/clusters.h"
#include "bot/triage/digest.h"
#include "bot/triage/faults.h"
#include "bot/triage/headline.h"
#include "bot/triage/state.h"
#include "bot/triage/verdicts.h"

#define MAX_REVISITED 100000

typedef struct
{
  Triage *triage;
  Store *store;
  const Run *run;
  GPtrArray *places; /* a Link for each of the run's clusters */
} Placing;

/* @finding is NULL for a run that failed without a word. */
static Link *
link_new_for_finding (Placing *placing, const Finding *finding, GError **error)
{
  g_autoptr (Link) link = g_new0 (Link, 1);
  link->run = placing->run->id;
  link->signature = g_strdup (finding != NULL ? finding->symptom.headline : "");
  if (finding != NULL
      && !link_take_evidence (placing->store, link, finding, finding->symptom.main_number, error))
    return NULL;
  return g_steal_pointer (&link);
}

static gboolean
place (Placing *placing, const char *cluster, const Finding *finding, GError **error)
{
  Link *link = NULL;
  for (guint i = 0; link == NULL && i < placing->places->len; i++)
    if (g_str_equal (((Link *)placing->places->pdata[i])->cluster, cluster))
      link = placing->places->pdata[i];

  if (link == NULL)
    {
      if ((link = link_new_for_finding (placing, finding, error)) == NULL)
        return FALSE;
      link->cluster = g_strdup (cluster);
      g_ptr_array_add (placing->places, link);
    }
  link->failures += finding != NULL && finding->failure != 0;
  return TRUE;
}

static char *
find_or_found (Placing *placing, const ClusterSeed *seed, const Finding *finding, GError **error)
{
  char *id = NULL;
  if (!cluster_find (placing->store, seed, &id, error) || id != NULL)
    return id;
  g_autoptr (Link) evidence = link_new_for_finding (placing, finding, error);
  return evidence != NULL ? cluster_found (placing->store, seed, evidence->text, error) : NULL;
}

static ClusterSeed
seed_of (const Placing *placing, const Finding *finding)
{
  return (ClusterSeed){ finding->symptom.headline, finding->symptom.test, placing->run->job };
}

/* An outage that took the symptom in before now gives it up. */
static gboolean
give_home (Placing *placing, Symptom *symptom, char *cluster, GError **error)
{
  symptom->cluster = cluster;
  return cluster != NULL && store_symptom_set_cluster (placing->store, symptom->id, cluster, error)
         && store_recluster_symptom (placing->store, symptom->id, G_MAXINT, error);
}

/* Failures that have a cluster stay in it, and the others go with the first. */
static gboolean
place_fault (Placing *placing, GPtrArray *fault, GError **error)
{
  const char *shared = NULL;
  for (guint i = 0; i < fault->len; i++)
    {
      Finding *failure = fault->pdata[i];
      ClusterSeed seed = seed_of (placing, failure);
      char *id = NULL;
      if (failure->symptom.cluster == NULL
          && (!cluster_find (placing->store, &seed, &id, error)
              || (id != NULL && !give_home (placing, &failure->symptom, id, error))))
        return FALSE;
      shared = shared != NULL ? shared : failure->symptom.cluster;
    }

  Finding *first = fault->pdata[0];
  ClusterSeed seed = seed_of (placing, first);
  if (shared == NULL
      && !give_home (placing, &first->symptom, find_or_found (placing, &seed, first, error), error))
    return FALSE;
  shared = shared != NULL ? shared : first->symptom.cluster;

  for (guint i = 0; i < fault->len; i++)
    {
      const Finding *failure = fault->pdata[i];
      if (!place (placing, failure->symptom.cluster != NULL ? failure->symptom.cluster : shared, failure,
                  error))
        return FALSE;
    }
  return TRUE;
}

/* The first of the failures whose root cause is the commonest. */
static const Finding *
typical_failure (GPtrArray *fault)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_int64_hash, g_int64_equal);
  for (guint i = 0; i < fault->len; i++)
    {
      LineHash *root = &((Finding *)fault->pdata[i])->symptom.root;
      g_hash_table_insert (counts, root,
                           GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (counts, root)) + 1));
    }

  const Finding *typical = fault->pdata[0];
  for (guint i = 1; i < fault->len; i++)
    {
      const Finding *failure = fault->pdata[i];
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
  const Finding *typical = typical_failure (fault);
  ClusterSeed seed = { typical->symptom.headline, NULL, placing->run->job };
  g_autofree char *outage = typical->symptom.cluster != NULL && *seed.headline != '\0'
                                ? g_strdup (typical->symptom.cluster)
                                : find_or_found (placing, &seed, typical, error);
  if (outage == NULL || !place (placing, outage, typical, error))
    return FALSE;

  for (guint i = 0; i < fault->len; i++)
    {
      const Finding *failure = fault->pdata[i];
      const Symptom *symptom = &failure->symptom;
      gboolean stands_alone = symptom->cluster != NULL && !headline_is_generic (symptom->headline);
      if (failure != typical && !place (placing, stands_alone ? symptom->cluster : outage, failure, error))
        return FALSE;
    }
  return TRUE;
}

/* With no failed test, the first telling fault in the logs stands for one. */
static gboolean
place_by_logs (Placing *placing, GError **error)
{
  g_autoptr (GPtrArray) lines =
      store_findings_list (placing->store, placing->run->id, FINDINGS_FAULT_LINES, error);
  if (lines == NULL)
    return FALSE;

  Finding *best = NULL;
  double best_score = -G_MAXDOUBLE;
  for (guint i = 0; i < lines->len; i++)
    {
      double score = headline_score (((Finding *)lines->pdata[i])->symptom.headline);
      if (score >= best_score + HEADLINE_MARGIN)
        {
          best = lines->pdata[i];
          best_score = score;
        }
    }

  ClusterSeed seed = { best != NULL ? best->symptom.headline : "", NULL, placing->run->job };
  g_autofree char *id = find_or_found (placing, &seed, best, error);
  return id != NULL && place (placing, id, best, error);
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
      const Finding *failure = failures->pdata[i];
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
      links != NULL ? store_findings_list (placing->store, placing->run->id, FINDINGS_FAILURES, error) : NULL;
  if (failures == NULL)
    return FALSE;
  if (failures->len == 0)
    return links->len > 0 || place_by_logs (placing, error);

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
  GPtrArray *verdicts = placing->triage->verdicts;
  const Verdict *verdict = verdict_linking_cluster (verdicts, link->cluster);
  const Verdict *on_run = verdict != NULL ? verdict_on_run (verdicts, verdict->original, placing->run) : NULL;
  const Verdict *on_line = verdict != NULL ? verdict_on_line (verdicts, verdict->original, link->text) : NULL;
  if (verdict != NULL && (on_run == NULL || on_run->linked)
      && (on_line == NULL || on_line->linked || on_line->id < verdict->id))
    {
      link->bug = verdict->original;
      link->quoted_in = verdict->bug;
      link->origin = LINK_PERSON;
      link->confidence = 1;
      link->actor = g_strdup (verdict->actor);
      link->signatures = g_strdupv ((char *[]){ link->signature, NULL });
    }
  return store_link_add (placing->store, link, error);
}

gboolean
cluster_run (Triage *triage, const Run *run, GError **error)
{
  if (run->result != RUN_FAILURE && run->result != RUN_ERROR)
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
