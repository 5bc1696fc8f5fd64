#include "bot/match/likeness.h"

#include <math.h>
#include <string.h>

/* Added to denominators, so that a text of a few commonplace words is not "fully covered". */
#define DAMPING 0.5
#define REAL_MESSAGE_MASS 4.0

#define WHOLE_LINE 0.9

#define KIND_BIT(kind) (1 << (kind))

typedef struct
{
  const Profile *failure, *bug;
  const ProfileTerm **partners; /* for each of the bug's terms, the failure's or NULL */
  guint n_lines;                /* of the failure, that are compared one by one */

  Likeness *likeness;
  double found[PROFILE_LEADING_LINES]; /* how like each is to the nearest line of the bug, from 0 to 1 */
} Comparison;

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
  return term->kind == TERM_NAME && term->line_kinds & KIND_BIT (SIGNATURE_TEST)
         && term->line_kinds != KIND_BIT (SIGNATURE_TEST);
}

static void
compare_terms (Comparison *comparison)
{
  const Profile *failure = comparison->failure, *bug = comparison->bug;
  double *features = comparison->likeness->features;
  double product = 0, known = 0, details = 0, discussed = 0;
  for (guint i = 0, j = 0; i < failure->terms->len; i++)
    {
      const ProfileTerm *term = profile_term (failure, i);
      double value = term->weight * term->rarity * term->rarity;
      known += term->n_bugs > 0 ? value : 0;
      while (j < bug->terms->len && profile_term (bug, j)->term < term->term)
        j++;
      if (j == bug->terms->len || profile_term (bug, j)->term != term->term)
        {
          raise_to (&features[FEATURE_NAME_IN_TEST], is_name_of_test_and_text (term) ? term->rarity : 0);
          continue;
        }
      comparison->partners[j] = term;
      product += value;
      details += term->kind == TERM_DETAIL ? term->rarity * term->rarity : 0;
      discussed +=
          is_word (term) && profile_term (bug, j)->line_kinds & KIND_BIT (SIGNATURE_PROSE) ? value : 0;
    }
  /* Square roots spread out the low values, among which most decisions fall. */
  features[FEATURE_COSINE] = sqrt (product / (hypot (failure->norm, DAMPING) * hypot (bug->norm, DAMPING)));
  features[FEATURE_COVERAGE] = sqrt (product / (known + DAMPING));
  features[FEATURE_DETAILS] =
      sqrt (details / (hypot (failure->detail_norm, DAMPING) * hypot (bug->detail_norm, DAMPING)));
  features[FEATURE_STEMS] = sqrt (stems_cosine (failure->stems, bug->stems));
  features[FEATURE_DISCUSSED] = log1p (discussed);
}

/* The rarity of the rarest name in the bug's @line that the failure lacks. */
static double
foreign_name (const Comparison *comparison, const ProfileLine *line)
{
  double rarity = 0;
  for (guint i = 0; i < line->terms->len; i++)
    {
      guint index = g_array_index (line->terms, guint, i);
      const ProfileTerm *term = profile_term (comparison->bug, index);
      raise_to (&rarity, term->kind == TERM_NAME && comparison->partners[index] == NULL ? term->rarity : 0);
    }
  return rarity;
}

static void
compare_summary (Comparison *comparison, const ProfileLine *summary)
{
  double *features = comparison->likeness->features;
  double echoed = 0;
  for (guint i = 0; i < summary->terms->len; i++)
    {
      const ProfileTerm *term = comparison->partners[g_array_index (summary->terms, guint, i)];
      if (term == NULL)
        continue;
      raise_to (&features[FEATURE_IN_SUMMARY], sqrtf (term->rarity) * term->weight);
      echoed += term->line_kinds & KIND_BIT (SIGNATURE_MESSAGE) ? term->rarity : 0;
    }
  raise_to (&features[FEATURE_SUMMARY_ECHO], sqrt (echoed / (summary->mass + DAMPING)));
}

static void
compare_pair (Comparison *comparison, const ProfileLine *own, const ProfileLine *quoted, double shared)
{
  Likeness *likeness = comparison->likeness;
  double dice = 2 * shared / (own->mass + quoted->mass);
  gboolean is_test = own->signature->kind == SIGNATURE_TEST || quoted->signature->kind == SIGNATURE_TEST;
  if (own->signature->kind == SIGNATURE_TEST)
    raise_to (&likeness->features[FEATURE_SAME_TEST], dice * dice);
  if (!is_test)
    raise_to (&comparison->found[own - profile_line (comparison->failure, 0)], dice);

  LinePair pair = { own, quoted, shared, shared * sqrt (dice) * own->weight };
  LinePair *best = is_test ? &likeness->test : &likeness->text;
  if (pair.worth > best->worth)
    *best = pair;
}

/* Compares one of the bug's lines with all of the failure's at once, through the bits of each shared term. */
static void
compare_line (Comparison *comparison, const ProfileLine *quoted)
{
  double shared[PROFILE_LEADING_LINES];
  memset (shared, 0, comparison->n_lines * sizeof *shared);
  for (guint i = 0; i < quoted->terms->len; i++)
    {
      const ProfileTerm *term = comparison->partners[g_array_index (quoted->terms, guint, i)];
      for (guint64 lines = term != NULL ? term->lines : 0; lines != 0; lines &= lines - 1)
        shared[__builtin_ctzll (lines)] += term->rarity;
    }
  for (guint i = 0; i < comparison->n_lines; i++)
    if (shared[i] > 0)
      compare_pair (comparison, profile_line (comparison->failure, i), quoted, shared[i]);
}

static gboolean
has_line_of_kind (const Profile *profile, SignatureKind kind)
{
  for (guint i = 0; i < profile->lines->len; i++)
    if (profile_line (profile, i)->signature->kind == kind)
      return TRUE;
  return FALSE;
}

static double
first_message_found (const Comparison *comparison)
{
  for (guint i = 0; i < comparison->n_lines; i++)
    {
      const ProfileLine *line = profile_line (comparison->failure, i);
      if (line->signature->kind == SIGNATURE_MESSAGE && line->mass > REAL_MESSAGE_MASS)
        return comparison->found[i];
    }
  return 0;
}

static double
trace_not_found (const Comparison *comparison)
{
  double trace = 0, missing = 0;
  for (guint i = 0; i < comparison->n_lines; i++)
    {
      const ProfileLine *line = profile_line (comparison->failure, i);
      double mass = line->signature->kind == SIGNATURE_FRAME ? line->mass * line->weight : 0;
      trace += mass;
      missing += mass * (1 - comparison->found[i]);
    }
  return missing / (trace + 2 * DAMPING);
}

static void
compare_lines (Comparison *comparison)
{
  const Profile *failure = comparison->failure, *bug = comparison->bug;
  for (guint i = 0; i < bug->lines->len; i++)
    {
      compare_line (comparison, profile_line (bug, i));
      if (profile_line (bug, i)->signature->comment == SIGNATURE_IN_SUMMARY)
        compare_summary (comparison, profile_line (bug, i));
    }

  double *features = comparison->likeness->features;
  features[FEATURE_FIRST_MESSAGE] = first_message_found (comparison);
  if (has_line_of_kind (bug, SIGNATURE_FRAME))
    features[FEATURE_OTHER_TRACE] = trace_not_found (comparison);
  if (has_line_of_kind (failure, SIGNATURE_TEST) && has_line_of_kind (bug, SIGNATURE_TEST))
    features[FEATURE_OTHER_TEST] = 1 - features[FEATURE_SAME_TEST];
}

static double
share_found (const Comparison *comparison)
{
  double total = 0, found = 0;
  for (guint i = 0; i < comparison->failure->lines->len; i++)
    {
      const ProfileLine *line = profile_line (comparison->failure, i);
      double mass = line->signature->kind != SIGNATURE_TEST ? line->mass * line->weight : 0;
      gboolean is_whole = i < comparison->n_lines && comparison->found[i] >= WHOLE_LINE;
      total += mass;
      found += is_whole || line == comparison->likeness->text.failure ? mass : 0;
    }
  return found / total;
}

static void
compare_evidence (Comparison *comparison)
{
  Likeness *likeness = comparison->likeness;
  const LinePair *pair = &likeness->text;
  likeness->alignment = alignment_of (pair->failure->words, pair->bug->words);
  likeness->features[FEATURE_LINE_COVERAGE] = pair->shared / (pair->failure->mass + DAMPING);
  likeness->share_found = share_found (comparison);
  likeness->features[FEATURE_NAME_IN_LINE] = foreign_name (comparison, pair->bug);
}

void
likeness_measure (const Profile *failure, const Profile *bug, Likeness *out_likeness)
{
  *out_likeness = (Likeness){ .n_printed = bug->n_printed };
  g_autofree const ProfileTerm **partners = g_new0 (const ProfileTerm *, bug->terms->len + 1);
  Comparison comparison = { failure, bug, partners, MIN (failure->lines->len, PROFILE_LEADING_LINES),
                            out_likeness };
  compare_terms (&comparison);
  compare_lines (&comparison);
  if (out_likeness->text.bug != NULL)
    compare_evidence (&comparison);
}
