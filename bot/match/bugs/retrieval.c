#include "bot/match/bugs/retrieval.h"

#include <math.h>

/* A bug is faint when it shares less than this part of the failure's mass, within these bounds, or this part
 * of what the best bug shares. */
#define FAINT_SHARE 0.25
#define FAINT_LEAST 1.0
#define FAINT_MOST 2.0
#define FAINT_SHARE_OF_BEST 0.2

/* A long bug shares more by chance. Its score is divided by this power of its lines, plus a few. */
#define SIZE_POWER 0.25
#define SIZE_BASE 10

#define MAX_BY_KEYS 4
#define ENOUGH_KEYS 4

static int
retrieved_compare (gconstpointer a, gconstpointer b)
{
  const Retrieved *first = a, *second = b;
  if (first->is_faint != second->is_faint)
    return first->is_faint ? 1 : -1;
  if (first->score != second->score)
    return first->score > second->score ? -1 : 1;
  return first->family < second->family ? -1 : 1;
}

/* @places is from a family to its place in @found, plus 1. */
static void
credit (GArray *found, GHashTable *places, const Holders *holders, float worth)
{
  for (guint i = 0; i < holders->n_families; i++)
    {
      gpointer family = GUINT_TO_POINTER (holders->families[i]);
      guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, family));
      if (place == 0)
        {
          g_array_append_vals (found, &(Retrieved){ holders->families[i] }, 1);
          g_hash_table_insert (places, family, GUINT_TO_POINTER (place = found->len));
        }
      g_array_index (found, Retrieved, place - 1).score += worth;
    }
}

GArray *
retrieve_by_terms (TermIndex *index, const Lineage *lineage, const Profile *failure, gboolean with_faint)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (Retrieved));
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < failure->terms->len; i++)
    {
      const ProfileTerm *term = profile_term (failure, i);
      if (term->kind < TERM_DETAIL && term->n_bugs > 0)
        credit (found, places, term_index_find (index, term->term), term->rarity * term->weight);
    }

  double least = CLAMP (FAINT_SHARE * failure->mass, FAINT_LEAST, FAINT_MOST);
  for (guint i = 0; i < found->len; i++)
    least = MAX (least, FAINT_SHARE_OF_BEST * g_array_index (found, Retrieved, i).score);
  guint n_clear = 0;
  for (guint i = 0; i < found->len; i++)
    {
      Retrieved *one = &g_array_index (found, Retrieved, i);
      one->is_faint = one->score < least;
      one->score /= pow (lineage_count_lines (lineage, one->family) + SIZE_BASE, SIZE_POWER);
      n_clear += !one->is_faint;
    }
  g_array_sort (found, retrieved_compare);
  return g_array_set_size (found, MIN (with_faint ? found->len : n_clear, MAX_CONTENDERS));
}

static void
add_once (GArray *found, guint family)
{
  for (guint i = 0; i < found->len; i++)
    if (g_array_index (found, Retrieved, i).family == family)
      {
        g_array_index (found, Retrieved, i).is_faint = FALSE;
        return;
      }
  g_array_append_vals (found, &(Retrieved){ family }, 1);
}

void
retrieve_by_keys (TermIndex *index, const GArray *keys, GArray *found)
{
  g_autoptr (GArray) holding = g_array_new (FALSE, FALSE, sizeof (Retrieved));
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < keys->len; i++)
    credit (holding, places, term_index_find (index, g_array_index (keys, gint64, i)), 1);
  g_array_sort (holding, retrieved_compare);

  float least = MIN (ENOUGH_KEYS, (keys->len + 1) / 2);
  if (holding->len > MAX_BY_KEYS)
    least = MAX (least, g_array_index (holding, Retrieved, MAX_BY_KEYS).score + 1);
  for (guint i = 0; i < holding->len && g_array_index (holding, Retrieved, i).score >= least; i++)
    add_once (found, g_array_index (holding, Retrieved, i).family);
}
