#include "bot/match/clusters/titles.h"

#include "bot/match/clusters/clusters.h"
#include "bot/match/clusters/shared_lines.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/text/same.h"
#include "bot/text/title.h"

#include <string.h>

#define COMPARED_RUNS 4

static Fault *
fault_of_occurrence (Triage *triage, const Occurrence *occurrence, GError **error)
{
  if (occurrence->failure == 0)
    return triage_read_fault (triage, occurrence->symptom.test, occurrence->text);
  g_autoptr (Failure) failure = store_failure_get (triage->bot->store, occurrence->failure, error);
  return failure != NULL ? triage_read_fault (triage, failure->test, failure->text) : NULL;
}

/* The Faults by which its latest runs are in cluster @id, with the values that each run printed. */
static GPtrArray *
latest_faults (Triage *triage, const char *id, GError **error)
{
  Store *store = triage->bot->store;
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func ((GDestroyNotify)fault_free);
  g_autoptr (GPtrArray) links =
      store_subject_links (store, (Subject){ .cluster = id }, &(LinkFilter){ .limit = COMPARED_RUNS }, error);
  for (guint i = 0; links != NULL && i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      g_autoptr (GPtrArray) failures = store_occurrences_list (store, link->run, OCCURRENCES_FAILURES, error);
      if (failures == NULL)
        return NULL;
      for (guint k = 0; k < failures->len; k++)
        {
          const Occurrence *failure = failures->pdata[k];
          if (failure->symptom.id != link->symptom)
            continue;
          Fault *fault = fault_of_occurrence (triage, failure, error);
          if (fault == NULL)
            return NULL;
          g_ptr_array_add (faults, fault);
        }
    }
  return links != NULL ? g_steal_pointer (&faults) : NULL;
}

static guint
count_blanks (const char *title)
{
  guint count = 0;
  for (; (title = strstr (title, "…")) != NULL; title++)
    count++;
  return count;
}

/* Of @faults, the one with the same cause as @fault that shows the most of its values to vary; or NULL. */
static const Fault *
most_different (const Fault *fault, GPtrArray *faults)
{
  const Fault *best = NULL;
  guint most = 0;
  for (guint i = 0; i < faults->len; i++)
    {
      Comparison comparison = faults_compare (fault, faults->pdata[i], TIE_UNKNOWN);
      g_autofree char *title = title_of_fault (fault, faults->pdata[i]);
      if (comparison.sameness != SAME_NOT && comparison.by_causes && count_blanks (title) > most)
        {
          best = faults->pdata[i];
          most = count_blanks (title);
        }
    }
  return best;
}

/* Clusters that were merged for a line in their logs go by that line. */
static gboolean
retitle_by_cause (Store *store, Cluster *cluster, GPtrArray *members, GError **error)
{
  gboolean is_merged_by_cause = FALSE;
  for (guint i = 0; i < members->len; i++)
    is_merged_by_cause |= g_str_equal (((const Cluster *)members->pdata[i])->merge_reason, MERGED_BY_CAUSE);
  if (!is_merged_by_cause)
    return TRUE;
  g_autoptr (GPtrArray) lines = shared_lines_of_cause (store, cluster->id, error);
  if (lines == NULL || lines->len == 0)
    return lines != NULL;
  g_autoptr (Fault) cause = fault_read (NULL, ((const UnusualLine *)lines->pdata[0])->text);
  g_free (cluster->title);
  cluster->title = title_of_fault (cause, NULL);
  return TRUE;
}

gboolean
cluster_retitle (Triage *triage, const Cluster *cluster, GError **error)
{
  Store *store = triage->bot->store;
  g_autoptr (Cluster) row = NULL;
  if (!store_cluster_row (store, cluster->id, &row, error))
    return FALSE;
  if (cluster->runs < 2 && row->exemplar != NULL)
    return TRUE;
  g_autoptr (GPtrArray) faults = latest_faults (triage, cluster->id, error);
  g_autoptr (GPtrArray) members = faults != NULL ? store_cluster_members (store, cluster->id, error) : NULL;
  if (members == NULL || faults->len == 0)
    return members != NULL;

  /* An id from an earlier release has no exemplar, and goes by its runs alone. */
  g_autoptr (Fault) exemplar =
      row->exemplar != NULL ? triage_read_fault (triage, row->test, row->exemplar) : NULL;
  const Fault *fault = exemplar != NULL ? exemplar : faults->pdata[0];
  cluster_describe (row, fault, most_different (fault, faults));
  return *row->title == '\0'
         || (retitle_by_cause (store, row, members, error) && store_cluster_describe (store, row, error));
}
