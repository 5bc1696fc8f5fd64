#include "bot/match/clusters/clusters.h"

#include "bot/match/symptom.h"
#include "bot/text/keys.h"
#include "bot/text/same.h"
#include "bot/text/test_name.h"
#include "bot/text/title.h"

#include <string.h>

#define ID_DIGITS_MASK 0xfffffff

/* A key that more clusters have says little about any of them. */
#define MAX_CLUSTERS_PER_KEY 16
#define MAX_COMPARED 4

/* Equal only for failures that are the same beyond doubt. */
static gint64
exact_key (const ClusterSeed *seed, const Fault *fault)
{
  const Statement *cause = fault_cause (fault);
  gint64 key = cause != NULL ? digest_pair (digest_line (cause->text), digest_line (cause->values)) : 0;
  if (fault_digest_companions (fault) != 0)
    key = digest_pair (key, fault_digest_companions (fault));
  if (fault_context (fault) != NULL)
    key = digest_pair (key, digest_line (fault_context (fault)->text));
  const Frame *frame = &fault->frames[0];
  if (fault->n_frames > 0)
    key = digest_pair (digest_pair (key, digest_line (frame->file != NULL ? frame->file : "")),
                       digest_line (frame->function != NULL ? frame->function : ""));
  if (fault->test != NULL)
    return digest_pair (key, test_name_key (fault->test));
  return digest_pair (key, digest_line (fault_is_generic (fault) ? seed->job : ""));
}

typedef struct
{
  char *id;
  guint keys; /* that it shares */
} Neighbour;

static void
neighbour_clear (gpointer neighbour)
{
  g_free (((Neighbour *)neighbour)->id);
}

static int
neighbour_compare (gconstpointer a, gconstpointer b)
{
  const Neighbour *first = a, *second = b;
  return first->keys != second->keys ? (int)second->keys - (int)first->keys : strcmp (first->id, second->id);
}

/* An array of Neighbour: the few clusters that share the most of @keys. */
static GArray *
find_neighbours (Store *store, const GArray *keys, GError **error)
{
  g_autoptr (GArray) neighbours = g_array_new (FALSE, FALSE, sizeof (Neighbour));
  g_array_set_clear_func (neighbours, neighbour_clear);
  for (guint i = 0; i < keys->len; i++)
    {
      g_autoptr (GPtrArray) ids =
          store_clusters_by_key (store, g_array_index (keys, gint64, i), MAX_CLUSTERS_PER_KEY, error);
      if (ids == NULL)
        return NULL;
      for (guint k = 0; k < ids->len; k++)
        {
          guint at = 0;
          while (at < neighbours->len
                 && !g_str_equal (g_array_index (neighbours, Neighbour, at).id, ids->pdata[k]))
            at++;
          if (at == neighbours->len)
            g_array_append_vals (neighbours, &(Neighbour){ g_strdup (ids->pdata[k]) }, 1);
          g_array_index (neighbours, Neighbour, at).keys++;
        }
    }
  g_array_sort (neighbours, neighbour_compare);
  guint count = 0;
  while (count < MIN (neighbours->len, MAX_COMPARED)
         && 2 * g_array_index (neighbours, Neighbour, count).keys >= keys_needed (keys->len))
    count++;
  return g_array_set_size (g_steal_pointer (&neighbours), count);
}

/* Sets @out_id to the cluster of the same failure, or else @out_template to that of one with other values. */
static gboolean
compare_neighbours (Triage *triage, const Fault *fault, const GArray *keys, char **out_id,
                    char **out_template, GError **error)
{
  g_autoptr (GArray) neighbours = find_neighbours (triage->bot->store, keys, error);
  for (guint i = 0; neighbours != NULL && *out_id == NULL && i < neighbours->len; i++)
    {
      g_autoptr (Cluster) cluster = NULL;
      if (!store_cluster_row (triage->bot->store, g_array_index (neighbours, Neighbour, i).id, &cluster,
                              error))
        return FALSE;
      g_autoptr (Fault) exemplar = triage_read_fault (triage, cluster->test, cluster->exemplar);
      if (faults_same (fault, exemplar))
        *out_id = g_strdup (cluster->id);
      else if (*out_template == NULL
               && faults_compare (fault, exemplar, TIE_UNKNOWN).sameness == SAME_BUT_VALUES)
        *out_template = g_strdup (cluster->template);
    }
  return neighbours != NULL;
}

/* From the failure, so that two stores which met it first agree on the id. */
static char *
unused_id (Store *store, gint64 key, GError **error)
{
  for (;; key = digest_pair (key, 1))
    {
      g_autofree char *id = g_strdup_printf ("c%07x", (guint)(key & ID_DIGITS_MASK));
      g_autoptr (Cluster) taken = NULL;
      if (!store_cluster_row (store, id, &taken, error))
        return NULL;
      if (taken == NULL)
        return g_steal_pointer (&id);
    }
}

static void
replace (char **member, char *value)
{
  g_free (*member);
  *member = value;
}

void
cluster_describe (Cluster *cluster, const Fault *fault, const Fault *other)
{
  const Line *main = fault_main_line (fault);
  replace (&cluster->title, title_of_fault (fault, other));
  replace (&cluster->signature, g_strdup (fault_cause (fault) != NULL ? fault_cause (fault)->text : ""));
  replace (&cluster->sample, g_strdup (main != NULL ? main->printed : ""));
  replace (&cluster->test, g_strdup (fault->test));
}

gboolean
cluster_find (Triage *triage, const ClusterSeed *seed, char **out_id, GError **error)
{
  Store *store = triage->bot->store;
  g_autoptr (Fault) fault = triage_read_fault (triage, seed->test, seed->text);
  gint64 exact = exact_key (seed, fault);
  g_autoptr (GPtrArray) equal = store_clusters_by_key (store, exact, MAX_CLUSTERS_PER_KEY, error);
  if (equal == NULL)
    return FALSE;
  *out_id = equal->len > 0 ? g_strdup (equal->pdata[0]) : NULL;

  g_autoptr (Cluster) cluster = g_new0 (Cluster, 1);
  g_autoptr (GArray) keys = fault_keys (fault);
  if (*out_id == NULL && !compare_neighbours (triage, fault, keys, out_id, &cluster->template, error))
    return FALSE;
  /* A console may name a test otherwise than a report does. */
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (gint64));
  if (values_key (fault_cause (fault)) != 0)
    g_array_append_vals (values, &(gint64){ values_key (fault_cause (fault)) }, 1);
  if (*out_id == NULL && !compare_neighbours (triage, fault, values, out_id, &cluster->template, error))
    return FALSE;
  if (*out_id != NULL)
    return TRUE;

  if ((cluster->id = unused_id (store, exact, error)) == NULL)
    return FALSE;
  cluster_describe (cluster, fault, NULL);
  if (*cluster->title == '\0')
    replace (&cluster->title, g_strdup (seed->job));
  cluster->exemplar = g_strdup (seed->text);
  /* One cluster is enough to find the others of its template by, and many would crowd their keys. */
  if (cluster->template != NULL)
    g_array_set_size (keys, 0);
  else
    cluster->template = g_strdup (cluster->id);
  g_array_append_val (g_array_append_vals (keys, values->data, values->len), exact);
  *out_id = g_strdup (cluster->id);
  return store_cluster_add (store, cluster, keys, error);
}
