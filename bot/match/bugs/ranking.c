#include "bot/match/bugs/ranking.h"

#include "bot/match/bugs/retrieval.h"
#include "bot/match/bugs/weights.h"
#include "bot/text/keys.h"
#include "bot/text/test_name.h"

#include <math.h>

#define MAX_KEPT_LINES 30000 /* of the bugs that were read; with their profiles they take about 2 kB each */
#define MAX_KEYED_FAULTS 20
#define FULL_AGREEMENT 8.0
#define SAY_PER_COSINE 10 /* in log odds: how much more a nearer bug says about the failure's topic */

struct Ranking
{
  Bot *bot;
  const Lineage *lineage;
  TermIndex *index;
  GHashTable *families; /* by number */
  gsize kept_lines;
  BugLineFilter filter;
  gpointer filter_data;
};

Ranking *
ranking_new (Bot *bot, const Lineage *lineage, BugLineFilter filter, gpointer data)
{
  Ranking *ranking = g_new (Ranking, 1);
  *ranking = (Ranking){ bot,
                        lineage,
                        term_index_new (bot->store, lineage),
                        g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)family_free),
                        0,
                        filter,
                        data };
  return ranking;
}

void
ranking_free (Ranking *ranking)
{
  term_index_free (ranking->index);
  g_hash_table_unref (ranking->families);
  g_free (ranking);
}

TermIndex *
ranking_index (Ranking *ranking)
{
  return ranking->index;
}

const Family *
ranking_family (Ranking *ranking, guint number, GError **error)
{
  Family *family = g_hash_table_lookup (ranking->families, GUINT_TO_POINTER (number));
  if (family != NULL)
    return family;
  family = family_load (ranking->bot, ranking->lineage, number, ranking->filter, ranking->filter_data, error);
  if (family == NULL)
    return NULL;
  g_hash_table_insert (ranking->families, GUINT_TO_POINTER (number), family);
  ranking->kept_lines += lineage_count_lines (ranking->lineage, number);
  return family;
}

static GArray *
contenders_read (Ranking *ranking, GArray *found, GPtrArray *faults, GError **error)
{
  if (ranking->kept_lines > MAX_KEPT_LINES)
    {
      g_hash_table_remove_all (ranking->families);
      ranking->kept_lines = 0;
    }
  for (guint i = 0; i < MIN (faults->len, MAX_KEYED_FAULTS); i++)
    {
      g_autoptr (GArray) keys = fault_keys (faults->pdata[i]);
      retrieve_by_keys (ranking->index, keys, found);
      gint64 values = values_key (fault_cause (faults->pdata[i]));
      if (values != 0)
        retrieve_by_keys (ranking->index, g_array_append_val (g_array_set_size (keys, 0), values), found);
    }

  g_autoptr (GArray) contenders = g_array_sized_new (FALSE, FALSE, sizeof (Contender), found->len);
  for (guint i = 0; i < found->len; i++)
    {
      const Retrieved *one = &g_array_index (found, Retrieved, i);
      Contender contender = { one->family, ranking_family (ranking, one->family, error), one->is_faint };
      if (contender.family == NULL)
        return NULL;
      contender.evidence = evidence_find (faults, contender.family);
      g_array_append_val (contenders, contender);
    }
  return term_index_check (ranking->index, error) ? g_steal_pointer (&contenders) : NULL;
}

GArray *
ranking_find_line (Ranking *ranking, GPtrArray *faults, GError **error)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (Retrieved));
  return contenders_read (ranking, found, faults, error);
}

static double
topics_cosine (TermIndex *index, const GArray *first, const GArray *second)
{
  double product = 0, squares[2] = { 0.25, 0.25 }; /* so that one everyday word is not "the same" */
  for (guint i = 0, j = 0; i < first->len || j < second->len;)
    {
      gint64 a = i < first->len ? g_array_index (first, Term, i) : G_MAXINT64;
      gint64 b = j < second->len ? g_array_index (second, Term, j) : G_MAXINT64;
      double square = term_index_rarity (index, term_index_find (index, MIN (a, b))->count, 0);
      product += a == b ? square : 0;
      squares[0] += a <= b ? square : 0;
      squares[1] += b <= a ? square : 0;
      i += a <= b;
      j += b <= a;
    }
  return product / sqrt (squares[0] * squares[1]);
}

/* The summaries of the bugs nearest to a failure say, in people's words, what such a failure is about. That
 * finds a bug with the same cause and another message. Faint bugs have no say about the others, so that
 * listing them changes no outcome. */
static double
topic_likeness (TermIndex *index, GArray *contenders, const Contender *own)
{
  double likeness = 0, total = 0;
  for (guint i = 0; i < contenders->len; i++)
    {
      const Contender *other = contender_at (contenders, i);
      if (other == own || (other->is_faint && !own->is_faint))
        continue;
      double say = exp (SAY_PER_COSINE * other->likeness.features[FEATURE_COSINE]);
      likeness += say * topics_cosine (index, own->family->profile->topic, other->family->profile->topic);
      total += say;
    }
  return total > 0 ? sqrt (likeness / total) : 0;
}

/* A cause that another bug has as well says little about which of them it is. */
static double
cause_lead (GArray *contenders, const Contender *own)
{
  double best = 0;
  for (guint i = 0; i < contenders->len; i++)
    {
      const Contender *other = contender_at (contenders, i);
      if (other != own && !other->is_faint)
        best = MAX (best, other->likeness.features[FEATURE_CAUSE_FOUND]);
    }
  return MAX (0, own->likeness.features[FEATURE_CAUSE_FOUND] - best);
}

static void
add_evidence_features (const Evidence *evidence, double *features)
{
  gboolean is_same = evidence->comparison.sameness == SAME_FAILURE;
  features[FEATURE_SAME] = is_same;
  features[FEATURE_AGREEMENT] = is_same * MIN (evidence->comparison.agreement / FULL_AGREEMENT, 1);
  features[FEATURE_OTHER_CAUSE] = evidence->other_cause;
  features[FEATURE_OTHER_PLACE] = is_same && evidence->comparison.other_place;
  features[FEATURE_SAME_FRAME] = evidence->same_frame;
  features[FEATURE_OTHER_FRAME] = evidence->other_frame;
  features[FEATURE_NAMES_TEST] = evidence->naming != NULL;
  features[FEATURE_TEST_IN_SUMMARY] =
      evidence->naming != NULL && evidence->naming_passage->comment == IN_SUMMARY;
}

static int
contender_compare (gconstpointer a, gconstpointer b)
{
  const Contender *first = a, *second = b;
  if (first->score != second->score)
    return first->score > second->score ? -1 : 1;
  return first->number < second->number ? -1 : 1;
}

/* However many bugs are more like the whole text, one may be about this test. */
static void
retrieve_by_test (Ranking *ranking, const Profile *failure, GArray *found)
{
  const ProfileLine *test = failure->lines->len > 0 ? profile_line (failure, 0) : NULL;
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = 0; test != NULL && test->line->kind == LINE_TEST && i < test->n_terms; i++)
    g_array_append_vals (
        keys, &(gint64){ profile_term (failure, failure->line_terms[test->first_term + i])->term }, 1);
  retrieve_by_keys (ranking->index, keys, found);
}

static void
retrieve_by_lone_keys (Ranking *ranking, const Fault *fault, GArray *found)
{
  g_autoptr (GArray) keys = fault_lone_keys (fault);
  g_autoptr (GArray) lone = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = 0; i < keys->len; i++)
    {
      g_array_append_val (g_array_set_size (lone, 0), g_array_index (keys, gint64, i));
      retrieve_by_keys (ranking->index, lone, found);
    }
}

/* A few lines of a diff are a faint share of a long failure. */
static void
retrieve_by_details (Ranking *ranking, const Statement *cause, GArray *found)
{
  for (guint i = 1;
       cause != NULL && cause->line->traits & TRAIT_ASSERTS && i < MIN (cause->lines->len, MAX_KEYED_DETAILS);
       i++)
    {
      g_autoptr (GArray) keys = line_keys (line_at (cause->lines, i));
      retrieve_by_keys (ranking->index, keys, found);
    }
}

GArray *
ranking_rank (Ranking *ranking, const Profile *failure, GPtrArray *faults, gboolean with_faint,
              GError **error)
{
  g_autoptr (GArray) found = retrieve_by_terms (ranking->index, ranking->lineage, failure, with_faint);
  retrieve_by_test (ranking, failure, found);
  if (faults->len > 0)
    {
      retrieve_by_lone_keys (ranking, faults->pdata[0], found);
      retrieve_by_details (ranking, fault_cause (faults->pdata[0]), found);
    }
  g_autoptr (GArray) contenders = contenders_read (ranking, found, faults, error);
  if (contenders == NULL)
    return NULL;

  for (guint i = 0; i < contenders->len; i++)
    {
      Contender *contender = contender_at (contenders, i);
      Family *family = (Family *)contender->family;
      if (family->profile == NULL)
        family->profile = profile_of_bug (family->passages, ranking->index);
      likeness_measure (failure, family->profile, &contender->likeness);
      add_evidence_features (&contender->evidence, contender->likeness.features);
    }
  for (guint i = 0; i < contenders->len; i++)
    {
      Contender *contender = contender_at (contenders, i);
      contender->likeness.features[FEATURE_TOPIC] = topic_likeness (ranking->index, contenders, contender);
      contender->likeness.features[FEATURE_CAUSE_LEAD] = cause_lead (contenders, contender);
      for (guint feature = 0; feature < N_FEATURES; feature++)
        contender->score += rank_weights[feature] * contender->likeness.features[feature];
    }
  g_array_sort (contenders, contender_compare);
  return term_index_check (ranking->index, error) ? g_steal_pointer (&contenders) : NULL;
}
