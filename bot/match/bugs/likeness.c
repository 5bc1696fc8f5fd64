#include "bot/match/bugs/likeness.h"

#include <math.h>
#include <string.h>

/* Added to denominators, so that a text of a few common words is not "fully covered". */
#define DAMPING 0.5

#define LONG_BUG 500 /* lines */

#define KIND_BIT(kind) (1 << (kind))

typedef struct
{
  const Profile *failure, *bug;
  const ProfileTerm **partners; /* for each of the bug's terms, the failure's or NULL */
  guint n_lines;                /* of the failure, that are compared one by one */

  Likeness *likeness;
  double found[PROFILE_LEADING_LINES]; /* how like each is to the nearest line of the bug, from 0 to 1 */
} Measuring;

static void
raise_to (double *value, double least)
{
  *value = MAX (*value, least);
}

static gboolean
is_word (const ProfileTerm *term)
{
  return term->kind == TERM_WORD || term->kind == TERM_NAME;
}

static gboolean
is_name_of_test_and_text (const ProfileTerm *term)
{
  return term->kind == TERM_NAME && term->line_kinds & KIND_BIT (LINE_TEST)
         && term->line_kinds != KIND_BIT (LINE_TEST);
}

/* What the two have in common. The bug's norms rest on guesses, which the failure's counts correct. */
typedef struct
{
  double product, known, discussed, details, stems;
  double norm_change, stem_norm_change; /* to their squares */
} Sums;

static void
add_shared (Sums *sums, const ProfileTerm *term, const ProfileTerm *quoted)
{
  double square = term->rarity * term->rarity;
  if (term->kind == TERM_DETAIL)
    sums->details += square;
  else if (term->kind == TERM_STEM)
    {
      sums->stems += term->weight * term->rarity;
      sums->stem_norm_change += term->rarity - quoted->rarity;
    }
  else
    {
      sums->product += term->weight * square;
      sums->norm_change += square - quoted->rarity * quoted->rarity;
      sums->discussed +=
          is_word (term) && quoted->line_kinds & KIND_BIT (LINE_PROSE) ? term->weight * square : 0;
    }
}

/* Its square root spreads out the low values, among which most decisions fall. */
static double
cosine (double product, double norm, double other_norm, double other_change)
{
  double other = sqrt (MAX (0, other_norm * other_norm + other_change) + DAMPING * DAMPING);
  return sqrt (product / (hypot (norm, DAMPING) * other));
}

static void
compare_terms (Measuring *measuring)
{
  const Profile *failure = measuring->failure, *bug = measuring->bug;
  double *features = measuring->likeness->features;
  Sums sums = { 0 };
  for (guint i = 0, j = 0; i < failure->terms->len; i++)
    {
      const ProfileTerm *term = profile_term (failure, i);
      sums.known +=
          term->n_bugs > 0 && term->kind < TERM_DETAIL ? term->weight * term->rarity * term->rarity : 0;
      while (j < bug->terms->len && profile_term (bug, j)->term < term->term)
        j++;
      if (j < bug->terms->len && profile_term (bug, j)->term == term->term)
        {
          measuring->partners[j] = term;
          add_shared (&sums, term, profile_term (bug, j));
        }
      else if (is_name_of_test_and_text (term))
        raise_to (&features[FEATURE_NAME_IN_TEST], term->rarity);
    }
  features[FEATURE_COSINE] = cosine (sums.product, failure->norm, bug->norm, sums.norm_change);
  features[FEATURE_COVERAGE] = sqrt (sums.product / (sums.known + DAMPING));
  features[FEATURE_DETAILS] = cosine (sums.details, failure->detail_norm, bug->detail_norm, 0);
  features[FEATURE_STEMS] = cosine (sums.stems, failure->stem_norm, bug->stem_norm, sums.stem_norm_change);
  features[FEATURE_DISCUSSED] = log1p (sums.discussed);
}

/* The rarity of the rarest name in the bug's @line that the failure lacks. */
static double
foreign_name (const Measuring *measuring, const ProfileLine *line)
{
  double rarity = 0;
  for (guint i = 0; i < line->n_terms; i++)
    {
      guint index = measuring->bug->line_terms[line->first_term + i];
      const ProfileTerm *term = profile_term (measuring->bug, index);
      raise_to (&rarity, term->kind == TERM_NAME && measuring->partners[index] == NULL ? term->rarity : 0);
    }
  return rarity;
}

static void
compare_summary (Measuring *measuring, const ProfileLine *summary)
{
  double *features = measuring->likeness->features;
  double echoed = 0, found = 0;
  for (guint i = 0; i < summary->n_terms; i++)
    {
      const ProfileTerm *term = measuring->partners[measuring->bug->line_terms[summary->first_term + i]];
      if (term == NULL)
        continue;
      raise_to (&features[FEATURE_IN_SUMMARY], sqrtf (term->rarity) * term->weight);
      found += is_word (term) ? term->rarity : 0;
      echoed += term->line_kinds & KIND_BIT (LINE_MESSAGE) ? term->rarity : 0;
    }
  raise_to (&features[FEATURE_SUMMARY_FOUND], sqrt (found / (summary->mass + DAMPING)));
  raise_to (&features[FEATURE_SUMMARY_ECHO], sqrt (echoed / (summary->mass + DAMPING)));
}

static void
compare_pair (Measuring *measuring, const ProfileLine *own, const ProfileLine *quoted, double shared,
              double quoted_mass)
{
  Likeness *likeness = measuring->likeness;
  if (own->line->kind == LINE_SCAFFOLD || quoted->line->kind == LINE_SCAFFOLD)
    return;
  double dice = 2 * shared / (own->mass + quoted_mass);
  gboolean is_test = own->line->kind == LINE_TEST || quoted->line->kind == LINE_TEST;
  if (own->line->kind == LINE_TEST)
    raise_to (&likeness->features[FEATURE_SAME_TEST], dice * dice);
  if (!is_test)
    raise_to (&measuring->found[own - profile_line (measuring->failure, 0)], dice);

  if (!is_test && quoted->is_cause)
    raise_to (&likeness->features[FEATURE_OWN_CAUSE], dice);
  if (!is_test && own->is_cause)
    raise_to (&likeness->features[FEATURE_CAUSE_FOUND], dice);

  LinePair pair = { own, quoted, shared, shared * sqrt (dice) * own->weight };
  LinePair *best = is_test ? &likeness->test : &likeness->text;
  if (pair.worth > best->worth)
    *best = pair;
}

/* Compares one of the bug's lines with all of the failure's at once, through the bits of each shared term. */
static void
compare_line (Measuring *measuring, const ProfileLine *quoted)
{
  double shared[PROFILE_LEADING_LINES], mass = 0;
  memset (shared, 0, measuring->n_lines * sizeof *shared);
  for (guint i = 0; i < quoted->n_terms; i++)
    {
      guint index = measuring->bug->line_terms[quoted->first_term + i];
      const ProfileTerm *term = measuring->partners[index];
      mass += (term != NULL ? term : profile_term (measuring->bug, index))->rarity;
      for (guint64 lines = term != NULL ? term->lines : 0; lines != 0; lines &= lines - 1)
        shared[__builtin_ctzll (lines)] += term->rarity;
    }
  for (guint i = 0; i < measuring->n_lines; i++)
    if (shared[i] > 0)
      compare_pair (measuring, profile_line (measuring->failure, i), quoted, shared[i], mass);
}

static gboolean
has_line_of_kind (const Profile *profile, LineKind kind)
{
  for (guint i = 0; i < profile->lines->len; i++)
    if (profile_line (profile, i)->line->kind == kind)
      return TRUE;
  return FALSE;
}

static double
trace_not_found (const Measuring *measuring)
{
  double trace = 0, missing = 0;
  for (guint i = 0; i < measuring->n_lines; i++)
    {
      const ProfileLine *line = profile_line (measuring->failure, i);
      double mass = line->line->kind == LINE_FRAME ? line->mass * line->weight : 0;
      trace += mass;
      missing += mass * (1 - measuring->found[i]);
    }
  return missing / (trace + 2 * DAMPING);
}

static void
compare_lines (Measuring *measuring)
{
  const Profile *failure = measuring->failure, *bug = measuring->bug;
  for (guint i = 0; i < bug->lines->len; i++)
    {
      compare_line (measuring, profile_line (bug, i));
      if (profile_line (bug, i)->passage->comment == IN_SUMMARY)
        compare_summary (measuring, profile_line (bug, i));
    }

  double *features = measuring->likeness->features;
  if (has_line_of_kind (bug, LINE_FRAME))
    features[FEATURE_OTHER_TRACE] = trace_not_found (measuring);
  if (has_line_of_kind (failure, LINE_TEST) && has_line_of_kind (bug, LINE_TEST))
    features[FEATURE_OTHER_TEST] = 1 - features[FEATURE_SAME_TEST];
}

static void
compare_evidence (Measuring *measuring)
{
  Likeness *likeness = measuring->likeness;
  const LinePair *pair = &likeness->text;
  likeness->features[FEATURE_LINE_COVERAGE] = pair->shared / (pair->failure->mass + DAMPING);
  likeness->features[FEATURE_NAME_IN_LINE] = foreign_name (measuring, pair->bug);
}

void
likeness_measure (const Profile *failure, const Profile *bug, Likeness *out_likeness)
{
  *out_likeness = (Likeness){ 0 };
  g_autofree const ProfileTerm **partners = g_new0 (const ProfileTerm *, bug->terms->len + 1);
  Measuring measuring = { failure, bug, partners, MIN (failure->lines->len, PROFILE_LEADING_LINES),
                          out_likeness };
  out_likeness->features[FEATURE_LENGTH] = log1p (bug->lines->len) / log (LONG_BUG);
  compare_terms (&measuring);
  compare_lines (&measuring);
  if (out_likeness->text.bug != NULL)
    compare_evidence (&measuring);
}
