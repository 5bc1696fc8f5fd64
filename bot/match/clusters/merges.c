#include "bot/match/clusters/merges.h"

#include "bot/match/clusters/clusters.h"
#include "bot/match/clusters/shared_lines.h"
#include "bot/match/clusters/titles.h"
#include "bot/match/streak.h"
#include "bot/text/same.h"
#include "bot/util/clock.h"

#include <string.h>

#define KEY_REVIEWED "match.reviewed_revision"

#define REVIEW_BATCH 100
#define MAX_ROUNDS 4
#define TEMPLATE_RUNS 40
#define MAX_CAUSES 50
#define MAX_TWINS 64

/* Different tests are taken for one fault only after this many runs each. */
#define MIN_RUNS_FOR_CAUSE 3
#define MIN_RUNS_FOR_TWINS 3
#define TWINS_BEGIN_WITHIN (2 * DAY)
#define QUIET_BEFORE_TWINS (4 * DAY)
#define MIN_RUNS_TOGETHER 5
#define TOGETHER_SHARE 0.9

/* A merge stands on less than it took to make it, so that it does not come and go. */
#define STILL_TOGETHER_SHARE 0.7
#define STILL_CAUSE_SHARE 0.5
#define MAX_RUNS_ALONE 20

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
are_kept_apart (Store *store, const Cluster *one, const Cluster *other, gboolean *out_apart, GError **error)
{
  g_autoptr (Cluster) first = NULL;
  g_autoptr (Cluster) second = NULL;
  if (!store_cluster_row (store, one->id, &first, error)
      || !store_cluster_row (store, other->id, &second, error))
    return FALSE;
  *out_apart = (first->apart != NULL && g_strcmp0 (first->apart, second->apart) == 0)
               || (one->mark != NULL && other->mark != NULL && !g_str_equal (one->mark, other->mark));
  return TRUE;
}

static gboolean
merge_pair (Store *store, const Cluster *one, const Cluster *other, const char *reason, GError **error)
{
  gboolean are_apart = FALSE, one_stays = outranks (one, other);
  if (!are_kept_apart (store, one, other, &are_apart, error))
    return FALSE;
  return are_apart
         || store_cluster_merge (store, one_stays ? other->id : one->id, one_stays ? one->id : other->id,
                                 reason, error);
}

gboolean
cluster_join_streak (Store *store, const Run *run, const Occurrence *failure, GError **error)
{
  g_autoptr (Cluster) own = NULL;
  if (!store_cluster_row (store, failure->symptom.cluster, &own, error))
    return FALSE;
  if (own->merge_reason != NULL || own->mark != NULL || own->apart != NULL
      || g_strcmp0 (own->template, own->id) == 0)
    return TRUE;

  g_autoptr (GPtrArray) before = streak_failures_before (store, run, failure, error);
  for (guint i = 0; before != NULL && i < before->len; i++)
    {
      const char *id = ((const Occurrence *)before->pdata[i])->symptom.cluster;
      g_autoptr (Cluster) other = NULL;
      if (id != NULL && !store_cluster_row (store, id, &other, error))
        return FALSE;
      if (other == NULL || g_strcmp0 (other->template, own->template) != 0)
        continue;
      g_autofree char *root = store_cluster_root (store, id, error);
      return root != NULL
             && (g_str_equal (root, own->id)
                 || store_cluster_merge (store, own->id, root, MERGED_BY_STREAK, error));
    }
  return before != NULL;
}

static gboolean
template_varies (Store *store, const char *template, gboolean *out_varies, GError **error)
{
  g_autoptr (GArray) history = store_template_history (store, template, TEMPLATE_RUNS, error);
  *out_varies = history != NULL && values_vary (history);
  return history != NULL;
}

/* Each of these rules sets @out_partner to a cluster that is the same fault as @cluster, if it finds one. */

static gboolean
partner_by_values (Store *store, const Cluster *cluster, Cluster **out_partner, GError **error)
{
  g_autoptr (Cluster) row = NULL;
  if (!store_cluster_row (store, cluster->id, &row, error))
    return FALSE;
  g_autoptr (GPtrArray) others = store_template_clusters (store, row->template, error);
  gboolean varies = FALSE;
  if (others == NULL || (others->len > 1 && !template_varies (store, row->template, &varies, error)))
    return FALSE;
  for (guint i = 0; varies && *out_partner == NULL && i < others->len; i++)
    if (!g_str_equal (((const Cluster *)others->pdata[i])->id, cluster->id))
      *out_partner = g_ptr_array_steal_index (others, i);
  return TRUE;
}

static gboolean
partner_by_cause (Store *store, const Cluster *cluster, Cluster **out_partner, GError **error)
{
  g_autoptr (GPtrArray) lines = shared_lines_of_cause (store, cluster->id, error);
  const UnusualLine *cause = lines != NULL && lines->len > 0 ? lines->pdata[0] : NULL;
  if (lines == NULL || !store_cluster_set_cause (store, cluster->id, cause ? cause->symptom : 0, error))
    return FALSE;
  if (cause == NULL)
    return TRUE;

  g_autoptr (GPtrArray) others =
      store_clusters_with_causes (store, cluster->id, cause->symptom, MAX_CAUSES, error);
  for (guint i = 0; others != NULL && *out_partner == NULL && i < others->len; i++)
    {
      const Cluster *other = others->pdata[i];
      if ((g_strcmp0 (cluster->test, other->test) == 0
           || MIN (cluster->runs, other->runs) >= MIN_RUNS_FOR_CAUSE)
          && lines_alike (cause->normalised, other->cause))
        *out_partner = g_ptr_array_steal_index (others, i);
    }
  return others != NULL;
}

/* One message with another operator or container in it, from the same day on, is one more victim. What
 * stands in single quotes is mostly a key or a module, and so the fault itself. */
static gboolean
partner_by_onset (Store *store, const Cluster *cluster, Cluster **out_partner, GError **error)
{
  if (cluster->runs < MIN_RUNS_FOR_TWINS || cluster->mark != NULL || cluster->test == NULL
      || strchr (cluster->signature, '\'') != NULL)
    return TRUE;

  const TwinTerms terms = { TWINS_BEGIN_WITHIN, QUIET_BEFORE_TWINS, MIN_RUNS_FOR_TWINS, MAX_TWINS };
  g_autoptr (GPtrArray) others = store_clusters_begun_with (store, cluster, &terms, error);
  for (guint i = 0; others != NULL && *out_partner == NULL && i < others->len; i++)
    {
      const Cluster *other = others->pdata[i];
      if (!g_str_equal (cluster->signature, other->signature)
          && texts_fit_one_template (cluster->signature, other->signature))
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
  static const struct
  {
    gboolean (*find) (Store *store, const Cluster *cluster, Cluster **out_partner, GError **error);
    const char *reason;
  } rules[] = { { partner_by_values, MERGED_BY_VALUES },
                { partner_by_cause, MERGED_BY_CAUSE },
                { partner_by_onset, MERGED_BY_ONSET },
                { partner_by_runs, MERGED_BY_COMPANY } };
  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      g_autoptr (Cluster) partner = NULL;
      if (!rules[i].find (store, cluster, &partner, error))
        return FALSE;
      if (partner != NULL)
        return merge_pair (store, cluster, partner, rules[i].reason, error);
    }
  return TRUE;
}

static gboolean
merge_holds (Store *store, const Cluster *member, gboolean *out_holds, GError **error)
{
  const char *reason = member->merge_reason;
  MergeCounts counts = { 0 };
  *out_holds = TRUE;
  if (g_str_equal (reason, MERGED_AS_FORMER))
    return TRUE;
  if (!store_merge_counts (store, member->id, &counts, error))
    return FALSE;
  if (counts.own == 0 || counts.rest == 0)
    return TRUE;

  if (g_str_equal (reason, MERGED_BY_COMPANY))
    *out_holds = counts.shared >= STILL_TOGETHER_SHARE * MAX (counts.own, counts.rest);
  else if (g_str_equal (reason, MERGED_BY_CAUSE))
    *out_holds = counts.own_with_cause >= STILL_CAUSE_SHARE * counts.own_with_logs;
  else if (g_str_equal (reason, MERGED_BY_ONSET))
    *out_holds = MAX (counts.since_own, counts.since_rest) <= MAX_RUNS_ALONE;
  return TRUE;
}

/* Sets @out_parted if it undid any. */
static gboolean
check_members (Store *store, const char *id, gboolean *out_parted, GError **error)
{
  g_autoptr (GPtrArray) members = store_cluster_members (store, id, error);
  const char *template = NULL; /* that was checked last */
  gboolean varies = TRUE;
  for (guint i = 0; members != NULL && i < members->len; i++)
    {
      const Cluster *member = members->pdata[i];
      gboolean by_values = g_str_equal (member->merge_reason, MERGED_BY_VALUES), holds = TRUE;
      if (by_values && g_strcmp0 (template, member->template) != 0
          && !template_varies (store, template = member->template, &varies, error))
        return FALSE;
      if (!by_values && !merge_holds (store, member, &holds, error))
        return FALSE;
      if (by_values ? varies : holds)
        continue;
      *out_parted = TRUE;
      if (!store_cluster_merge (store, member->id, NULL, NULL, error))
        return FALSE;
    }
  return members != NULL;
}

static gboolean
review_cluster (Triage *triage, const char *id, GError **error)
{
  Store *store = triage->bot->store;
  g_autoptr (Cluster) cluster = store_cluster_get (store, id, 0, error);
  if (cluster == NULL)
    return FALSE;
  if (!g_str_equal (cluster->id, id))
    return TRUE;
  gboolean has_parted = FALSE;
  if (!check_members (store, id, &has_parted, error))
    return FALSE;
  return has_parted || (cluster_retitle (triage, cluster, error) && merge_cluster (store, cluster, error));
}

static gboolean
review_changed (Triage *triage, gint64 since, GError **error)
{
  Store *store = triage->bot->store;
  g_autoptr (GPtrArray) changed = store_subjects_changed (store, since, error);
  for (guint first = 0; changed != NULL && first < changed->len; first += REVIEW_BATCH)
    {
      g_autoptr (Transaction) transaction = store_begin (store, error);
      if (transaction == NULL)
        return FALSE;
      for (guint i = first; i < MIN (first + REVIEW_BATCH, changed->len); i++)
        {
          const SubjectTally *tally = changed->pdata[i];
          if (tally->subject.cluster != NULL && tally->runs > 0
              && !review_cluster (triage, tally->subject.cluster, error))
            return FALSE;
        }
      if (!store_commit (transaction, error))
        return FALSE;
    }
  return changed != NULL;
}

/* One merge can lead to another, so it goes on until nothing changes. */
gboolean
clusters_review (Triage *triage, GError **error)
{
  Store *store = triage->bot->store;
  for (guint round = 0; round < MAX_ROUNDS; round++)
    {
      gint64 reviewed = 0, revision = 0;
      if (!store_number_get (store, KEY_REVIEWED, &reviewed, error)
          || !store_links_revision (store, &revision, error))
        return FALSE;
      if (reviewed == revision)
        return TRUE;
      if (!review_changed (triage, reviewed, error)
          || !store_number_set (store, KEY_REVIEWED, revision, error)
          || !settle_runs (triage, SETTLE_CLUSTERS, error))
        return FALSE;
    }
  return TRUE;
}

/* What a person marked or linked keeps all its runs. Any other id goes to the largest part of them. */
static gboolean
hand_on (Store *store, const char *id, GError **error)
{
  gboolean is_corrected = FALSE;
  g_autoptr (Cluster) former = NULL;
  g_autoptr (GPtrArray) heirs = store_cluster_heirs (store, id, error);
  if (heirs == NULL || !store_cluster_row (store, id, &former, error)
      || !store_cluster_is_corrected (store, id, &is_corrected, error))
    return FALSE;

  gboolean is_peoples = is_corrected || former->mark != NULL, has_heir = FALSE;
  for (guint i = 0; i < heirs->len && (is_peoples || i == 0); i++)
    {
      g_autoptr (Cluster) heir = NULL;
      if (!store_cluster_row (store, ((const Cluster *)heirs->pdata[i])->id, &heir, error))
        return FALSE;
      /* One with no exemplar is old too, and has had its turn. */
      if (heir->exemplar != NULL && !store_cluster_merge (store, heir->id, id, MERGED_AS_FORMER, error))
        return FALSE;
      has_heir |= heir->exemplar != NULL;
    }
  if (!has_heir && heirs->len > 0 && !is_peoples
      && !store_cluster_merge (store, id, ((const Cluster *)heirs->pdata[0])->id, MERGED_AS_FORMER, error))
    return FALSE;
  return store_former_cluster_done (store, id, error);
}

gboolean
clusters_inherit (Store *store, GError **error)
{
  g_autoptr (GPtrArray) ids = store_former_clusters (store, error);
  if (ids == NULL || ids->len == 0)
    return ids != NULL;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  if (transaction == NULL)
    return FALSE;
  for (guint i = 0; i < ids->len; i++)
    if (!hand_on (store, ids->pdata[i], error))
      return FALSE;
  return store_commit (transaction, error);
}

GPtrArray *
cluster_split (Store *store, const char *id, GError **error)
{
  g_autofree char *root = store_cluster_root (store, id, error);
  g_autoptr (GPtrArray) members = root != NULL ? store_cluster_members (store, root, error) : NULL;
  if (members == NULL)
    return NULL;

  g_autoptr (GPtrArray) parted = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < members->len; i++)
    {
      const Cluster *member = members->pdata[i];
      if (g_str_equal (id, root) ? g_str_equal (member->merge_reason, MERGED_AS_FORMER)
                                 : !g_str_equal (member->id, id))
        continue;
      if (!store_cluster_merge (store, member->id, NULL, NULL, error)
          || !store_cluster_set_apart (store, member->id, root, error))
        return NULL;
      g_ptr_array_add (parted, g_strdup (member->id));
    }
  if (parted->len == 0)
    return g_steal_pointer (&parted);
  return store_cluster_set_apart (store, root, root, error) ? g_steal_pointer (&parted) : NULL;
}
