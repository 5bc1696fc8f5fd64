#include "bot/triage/clusters.h"

#include "bot/triage/digest.h"
#include "bot/triage/headline.h"
#include "bot/triage/shared_lines.h"
#include "bot/triage/title.h"
#include "bot/util/clock.h"

#include <string.h>

#define KEY_MERGED "triage.merged_revision"

#define MERGE_BATCH 100
#define ID_DIGITS_MASK 0xfffffff

/* Different tests are taken for one fault only after this many runs each. */
#define MIN_RUNS_FOR_CAUSE 3
#define MIN_RUNS_FOR_TWINS 3
#define TWINS_BEGIN_WITHIN (2 * DAY)
#define MIN_RUNS_TOGETHER 5
#define TOGETHER_SHARE 0.9

static gint64
exact_key (const ClusterSeed *seed)
{
  const char *owner = seed->test != NULL ? seed->test : *seed->headline == '\0' ? seed->job : "";
  return digest_pair (digest_line (seed->headline),
                      headline_is_generic (seed->headline) ? digest_line (owner) : 0);
}

static GArray *
seed_keys (const ClusterSeed *seed)
{
  GArray *keys = headline_is_generic (seed->headline) ? g_array_new (FALSE, FALSE, sizeof (gint64))
                                                      : headline_keys (seed->headline);
  gint64 key = exact_key (seed);
  return g_array_prepend_val (keys, key);
}

gboolean
cluster_find (Store *store, const ClusterSeed *seed, char **out_id, GError **error)
{
  g_autoptr (GArray) keys = seed_keys (seed);
  *out_id = NULL;
  for (guint i = 0; *out_id == NULL && i < keys->len; i++)
    {
      g_autoptr (GPtrArray) clusters = store_clusters_by_key (store, g_array_index (keys, gint64, i), error);
      if (clusters == NULL)
        return FALSE;
      for (guint k = 0; *out_id == NULL && k < clusters->len; k++)
        {
          Cluster *cluster = clusters->pdata[k];
          if (i == 0 || headlines_alike (seed->headline, cluster->signature))
            *out_id = g_steal_pointer (&cluster->id);
        }
    }
  return TRUE;
}

/* From the signature, so that two stores which met the same failure first agree on it. */
static char *
unused_id (Store *store, gint64 key, GError **error)
{
  for (gboolean taken = TRUE;; key = digest_pair (key, 1))
    {
      g_autofree char *id = g_strdup_printf ("c%07x", (guint)(key & ID_DIGITS_MASK));
      if (!store_cluster_exists (store, id, &taken, error))
        return NULL;
      if (!taken)
        return g_steal_pointer (&id);
    }
}

char *
cluster_found (Store *store, const ClusterSeed *seed, const char *sample, GError **error)
{
  g_autoptr (Cluster) cluster = g_new0 (Cluster, 1);
  cluster->id = unused_id (store, exact_key (seed), error);
  cluster->title = *seed->headline == '\0' && seed->test == NULL
                       ? g_strdup (seed->job)
                       : title_of_failure (seed->headline, seed->test);
  cluster->signature = g_strdup (seed->headline);
  cluster->sample = g_strdup (*seed->headline != '\0' && sample != NULL ? sample : "");
  cluster->test = g_strdup (seed->test);
  g_autoptr (GArray) keys = seed_keys (seed);
  return cluster->id != NULL && store_cluster_put (store, cluster, keys, error)
             ? g_steal_pointer (&cluster->id)
             : NULL;
}

gboolean
clusters_rederive (Store *store, GError **error)
{
  g_autoptr (GPtrArray) clusters = store_clusters_all (store, error);
  for (guint i = 0; clusters != NULL && i < clusters->len; i++)
    {
      Cluster *cluster = clusters->pdata[i];
      g_free (cluster->signature);
      cluster->signature = headline_of_line (cluster->sample);
      g_autoptr (GArray) keys =
          seed_keys (&(ClusterSeed){ cluster->signature, cluster->test, cluster->title });
      if (!store_cluster_put (store, cluster, keys, error))
        return FALSE;
    }
  return clusters != NULL;
}

/* The id that people know stays: a marked one, one whose runs went to a bug, or else the larger. */
static gboolean
outranks (const Cluster *one, const Cluster *other)
{
  if ((one->mark != NULL) != (other->mark != NULL))
    return one->mark != NULL;
  if (one->runs == other->runs)
    return strcmp (one->id, other->id) < 0;
  return other->runs != 0 && (one->runs == 0 || one->runs > other->runs);
}

static gboolean
merge_pair (Store *store, const Cluster *one, const Cluster *other, const char *title, GError **error)
{
  if (one->mark != NULL && other->mark != NULL && !g_str_equal (one->mark, other->mark))
    return TRUE;
  gboolean one_stays = outranks (one, other);
  return store_cluster_merge (store, one_stays ? other->id : one->id, one_stays ? one->id : other->id, title,
                              error);
}

/* Each of these rules sets @out_partner to a cluster that is the same fault as @cluster, if it finds one. */

static gboolean
partner_by_cause (Store *store, const Cluster *cluster, Cluster **out_partner, GError **error)
{
  g_autoptr (GPtrArray) lines = shared_lines_of_cause (store, cluster->id, error);
  const UnusualLine *cause = lines != NULL && lines->len > 0 ? lines->pdata[0] : NULL;
  if (lines == NULL || !store_cluster_set_cause (store, cluster->id, cause ? cause->symptom : 0, error))
    return FALSE;
  if (cause == NULL)
    return TRUE;

  g_autoptr (GPtrArray) others = store_clusters_with_causes (store, cluster->id, cause->symptom, error);
  for (guint i = 0; others != NULL && *out_partner == NULL && i < others->len; i++)
    {
      const Cluster *other = others->pdata[i];
      if ((g_strcmp0 (cluster->test, other->test) == 0
           || MIN (cluster->runs, other->runs) >= MIN_RUNS_FOR_CAUSE)
          && log_lines_alike (cause->masked, other->cause))
        *out_partner = g_ptr_array_steal_index (others, i);
    }
  return others != NULL;
}

/* One message with another operator or container in it, from the same day on, is one more victim. */
static gboolean
partner_by_onset (Store *store, const Cluster *cluster, Cluster **out_partner, GError **error)
{
  if (cluster->runs < MIN_RUNS_FOR_TWINS || cluster->mark != NULL || cluster->test == NULL)
    return TRUE;

  g_autoptr (GPtrArray) others =
      store_clusters_begun_with (store, cluster, TWINS_BEGIN_WITHIN, MIN_RUNS_FOR_TWINS, error);
  for (guint i = 0; others != NULL && *out_partner == NULL && i < others->len; i++)
    {
      const Cluster *other = others->pdata[i];
      if (headlines_fit_one_template (cluster->signature, other->signature))
        *out_partner = g_ptr_array_steal_index (others, i);
    }
  return others != NULL;
}

static gboolean
partner_by_runs (Store *store, const Cluster *cluster, Cluster **out_partner, GError **error)
{
  if (cluster->runs < MIN_RUNS_TOGETHER)
    return TRUE;

  gint64 shared = 0;
  g_autoptr (GPtrArray) others = store_cluster_companion (store, cluster->id, &shared, error);
  if (others != NULL && others->len > 0
      && shared >= TOGETHER_SHARE * MAX (cluster->runs, ((Cluster *)others->pdata[0])->runs))
    *out_partner = g_ptr_array_steal_index (others, 0);
  return others != NULL;
}

static gboolean
merge_cluster (Store *store, const Cluster *cluster, GError **error)
{
  g_autoptr (Cluster) partner = NULL;
  if (!partner_by_cause (store, cluster, &partner, error)
      || (partner == NULL && !partner_by_onset (store, cluster, &partner, error))
      || (partner == NULL && !partner_by_runs (store, cluster, &partner, error)))
    return FALSE;
  g_autofree char *title = partner && partner->cause ? title_of_failure (partner->cause, NULL) : NULL;
  return partner == NULL || merge_pair (store, cluster, partner, title, error);
}

static gboolean
merge_batch (Store *store, SubjectTally *const *tallies, guint count, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (store, error);
  for (guint i = 0; transaction != NULL && i < count; i++)
    {
      const char *id = tallies[i]->subject.cluster;
      if (id == NULL || tallies[i]->runs == 0)
        continue;
      g_autoptr (Cluster) cluster = store_cluster_get (store, id, 0, error);
      gboolean is_merged = cluster != NULL && !g_str_equal (cluster->id, id);
      if (cluster == NULL || (!is_merged && !merge_cluster (store, cluster, error)))
        return FALSE;
    }
  return transaction != NULL && store_commit (transaction, error);
}

gboolean
clusters_merge (Store *store, GError **error)
{
  gint64 merged = 0, revision = 0;
  if (!store_number_get (store, KEY_MERGED, &merged, error)
      || !store_links_revision (store, &revision, error))
    return FALSE;
  if (merged == revision)
    return TRUE;

  g_autoptr (GPtrArray) changed = store_subjects_changed (store, merged, error);
  for (guint i = 0; changed != NULL && i < changed->len; i += MERGE_BATCH)
    if (!merge_batch (store, (SubjectTally **)changed->pdata + i, MIN (MERGE_BATCH, changed->len - i), error))
      return FALSE;
  return changed != NULL && store_number_set (store, KEY_MERGED, revision, error);
}
