#include "bot/match/ranking.h"

#include "bot/match/weights.h"

#include <math.h>

#define MAX_CONTENDERS 30
#define MAX_HOLDERS 500 /* a term that more bugs hold finds none of them; it still counts in comparing */
#define MAX_KEPT_TERMS (1000 * 1000) /* of the bugs' profiles; they take about 50 bytes each */

/* A bug is faint when it shares less than this part of the failure's mass, within these bounds. */
#define FAINT_SHARE 0.25
#define FAINT_LEAST 1.0
#define FAINT_MOST 2.0

/* A long bug shares more by chance. Its score is divided by this power of its lines, plus a few. */
#define SIZE_POWER 0.25
#define SIZE_BASE 10

#define SAY_PER_COSINE 10 /* in log odds: how much more a nearer bug says about the failure's topic */

typedef struct
{
  guint family;
  float score;
  gboolean is_faint;
} Hit;

struct Ranking
{
  GPtrArray *families;
  TermIndex *index;
  float *sizes;         /* by family */
  float *shared;        /* by family; all 0 between calls */
  GHashTable *profiles; /* by family, made when it first contends */
  gsize kept_terms;
  GHashTable *routine; /* from a Signature to whether it is routine */
  RoutineCheck is_routine;
  gpointer routine_data;
};

Ranking *
ranking_new (GPtrArray *families)
{
  Ranking *ranking = g_new0 (Ranking, 1);
  ranking->families = families;
  ranking->index = term_index_new ();
  ranking->sizes = g_new0 (float, families->len);
  ranking->shared = g_new0 (float, families->len);
  ranking->profiles = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)profile_free);
  ranking->routine = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < families->len; i++)
    {
      GPtrArray *signatures = ((const Family *)families->pdata[i])->signatures;
      for (guint j = 0; j < signatures->len; j++)
        if (((const Signature *)signatures->pdata[j])->kind != SIGNATURE_SEARCH)
          profile_index_signature (ranking->index, i, signatures->pdata[j]);
      ranking->sizes[i] = pow (signatures->len + SIZE_BASE, SIZE_POWER);
    }
  term_index_finish (ranking->index, families->len);
  return ranking;
}

void
ranking_free (Ranking *ranking)
{
  term_index_free (ranking->index);
  g_free (ranking->sizes);
  g_free (ranking->shared);
  g_hash_table_unref (ranking->profiles);
  g_hash_table_unref (ranking->routine);
  g_free (ranking);
}

const TermIndex *
ranking_index (const Ranking *ranking)
{
  return ranking->index;
}

static void
forget_profiles (Ranking *ranking)
{
  g_hash_table_remove_all (ranking->profiles);
  ranking->kept_terms = 0;
}

void
ranking_set_routine_check (Ranking *ranking, RoutineCheck check, gpointer data)
{
  ranking->is_routine = check;
  ranking->routine_data = data;
  g_hash_table_remove_all (ranking->routine);
  forget_profiles (ranking);
}

static gboolean
is_routine (Ranking *ranking, Signature *signature)
{
  if (ranking->is_routine == NULL || signature->kind == SIGNATURE_TEST)
    return FALSE;
  gpointer answer = NULL;
  if (!g_hash_table_lookup_extended (ranking->routine, signature, NULL, &answer))
    {
      answer = GINT_TO_POINTER (ranking->is_routine (signature->text, ranking->routine_data));
      g_hash_table_insert (ranking->routine, signature, answer);
    }
  return answer != NULL;
}

static const Profile *
profile_of (Ranking *ranking, Family *family)
{
  Profile *profile = g_hash_table_lookup (ranking->profiles, family);
  if (profile != NULL)
    return profile;

  g_autoptr (GPtrArray) lines = g_ptr_array_new ();
  for (guint i = 0; i < family->signatures->len; i++)
    {
      Signature *signature = family->signatures->pdata[i];
      if (signature->kind != SIGNATURE_SEARCH && !is_routine (ranking, signature))
        g_ptr_array_add (lines, signature);
    }
  profile = profile_new (lines, ranking->index);
  g_hash_table_insert (ranking->profiles, family, profile);
  ranking->kept_terms += profile->terms->len;
  return profile;
}

static gboolean
hit_is_before (const Hit *first, const Hit *second)
{
  return first->is_faint != second->is_faint ? second->is_faint : first->score > second->score;
}

/* Keeps @best, the MAX_CONTENDERS best hits so far, in order. */
static void
keep_best (GArray *best, Hit hit)
{
  guint at = best->len;
  while (at > 0 && hit_is_before (&hit, &g_array_index (best, Hit, at - 1)))
    at--;
  if (at == MAX_CONTENDERS)
    return;
  g_array_insert_val (best, at, hit);
  g_array_set_size (best, MIN (best->len, MAX_CONTENDERS));
}

/* Adds up, in ranking->shared, how much of @failure each family has. Gives the families that have any. */
static GArray *
sum_shared (Ranking *ranking, const Profile *failure)
{
  GArray *touched = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < failure->terms->len; i++)
    {
      const ProfileTerm *term = profile_term (failure, i);
      float worth = term->rarity * term->weight;
      if (worth == 0 || term->n_bugs == 0 || term->n_bugs > MAX_HOLDERS)
        continue;
      guint count = 0;
      const guint32 *families = term_index_find (ranking->index, term->term, &count);
      for (guint j = 0; j < count; j++)
        {
          if (ranking->shared[families[j]] == 0)
            g_array_append_val (touched, families[j]);
          ranking->shared[families[j]] += worth;
        }
    }
  return touched;
}

static GArray *
retrieve (Ranking *ranking, const Profile *failure, gboolean with_faint)
{
  g_autoptr (GArray) touched = sum_shared (ranking, failure);
  double least = CLAMP (FAINT_SHARE * failure->mass, FAINT_LEAST, FAINT_MOST);
  GArray *best = g_array_sized_new (FALSE, FALSE, sizeof (Hit), MAX_CONTENDERS + 1);
  for (guint i = 0; i < touched->len; i++)
    {
      guint family = g_array_index (touched, guint, i);
      Hit hit = { family, ranking->shared[family] / ranking->sizes[family], ranking->shared[family] < least };
      if (with_faint || !hit.is_faint)
        keep_best (best, hit);
      ranking->shared[family] = 0;
    }
  return best;
}

/* The summaries of the bugs nearest to a failure say, in people's words, what such a failure is about. That
 * finds a bug with the same cause and another message. Faint bugs have no say about the others, so that
 * listing them changes no outcome. */
static double
topic_likeness (GArray *contenders, const GArray *const *topics, guint own)
{
  gboolean is_faint = g_array_index (contenders, Contender, own).is_faint;
  double likeness = 0, total = 0;
  for (guint i = 0; i < contenders->len; i++)
    {
      const Contender *other = &g_array_index (contenders, Contender, i);
      if (i == own || (other->is_faint && !is_faint))
        continue;
      double say = exp (SAY_PER_COSINE * other->likeness.features[FEATURE_COSINE]);
      likeness += say * stems_cosine (topics[own], topics[i]);
      total += say;
    }
  return total > 0 ? sqrt (likeness / total) : 0;
}

static int
contender_compare (gconstpointer a, gconstpointer b)
{
  const Contender *first = a, *second = b;
  if (first->score != second->score)
    return first->score > second->score ? -1 : 1;
  return first->family < second->family ? -1 : 1;
}

GArray *
ranking_rank (Ranking *ranking, const Profile *failure, gboolean with_faint)
{
  if (ranking->kept_terms > MAX_KEPT_TERMS)
    forget_profiles (ranking);

  g_autoptr (GArray) hits = retrieve (ranking, failure, with_faint);
  GArray *contenders = g_array_sized_new (FALSE, FALSE, sizeof (Contender), hits->len);
  const GArray *topics[MAX_CONTENDERS] = { 0 };
  for (guint i = 0; i < hits->len; i++)
    {
      const Hit *hit = &g_array_index (hits, Hit, i);
      Contender contender = { hit->family, hit->is_faint };
      const Profile *bug = profile_of (ranking, ranking->families->pdata[hit->family]);
      likeness_measure (failure, bug, &contender.likeness);
      topics[i] = bug->topic;
      g_array_append_val (contenders, contender);
    }
  for (guint i = 0; i < contenders->len; i++)
    {
      Contender *contender = &g_array_index (contenders, Contender, i);
      contender->likeness.features[FEATURE_TOPIC] = topic_likeness (contenders, topics, i);
      for (guint feature = 0; feature < N_FEATURES; feature++)
        contender->score += rank_weights[feature] * contender->likeness.features[feature];
    }
  g_array_sort (contenders, contender_compare);
  return contenders;
}

gboolean
ranking_touches (Ranking *ranking, const Profile *failure, const gboolean *is_marked)
{
  g_autoptr (GArray) hits = retrieve (ranking, failure, FALSE);
  for (guint i = 0; i < hits->len; i++)
    if (is_marked[g_array_index (hits, Hit, i).family])
      return TRUE;
  return FALSE;
}
