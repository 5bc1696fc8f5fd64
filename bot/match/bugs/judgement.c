#include "bot/match/bugs/judgement.h"

#include "bot/match/bugs/calibration.h"
#include "bot/match/bugs/weights.h"
#include "bot/text/alignment.h"

#include <math.h>

/* Amounts of word_substance (), which is about the number of words that are no stop words: */
#define LEAST_FOR_PLAIN_OUTPUT 3.5 /* a lone line that reports no fault */
#define LEAST_FOR_SHARED_QUOTE 4.0 /* in another bug too */
#define LEAST_FOR_NEAR_LINE 3.0
#define MOST_OF_TRACE 0.4
#define MOST_UNSHARED 0.5 /* of what agrees: more is a cause of the failure's own */
#define ABOUT_EQUAL 0.5

#define MAX_SHARERS 1   /* a fault is filed twice at times; a line that more bugs have is a symptom */
#define QUOTE_FLOOR 0.7 /* the likelihood below which a quote counts as chance */

#define SURE_LIKENESS 0.8
#define MAX_MARGIN 6.0
#define TRUSTED_TRACKER 100.0   /* among fewer bugs, being the nearest says less */
#define MOST_WITHOUT_BASIS 0.55 /* how often a near bug that the text rules out is right all the same */
#define NEAR_LINE_CONFIDENCE 0.3

double
basis_confidence (Basis basis)
{
  return calibrated_confidence[basis];
}

static gboolean
is_same (const Contender *contender)
{
  return contender->evidence.comparison.sameness == SAME_FAILURE;
}

/* Above 0 if @first quotes the failure better than @second, and 0 if about as well. */
static int
quote_compare (const Comparison *first, const Comparison *second)
{
  if (first->other_place != second->other_place)
    return first->other_place ? -1 : 1;
  if ((first->tie >= TIE_FRAME) != (second->tie >= TIE_FRAME) && MIN (first->tie, second->tie) == TIE_APART)
    return first->tie >= TIE_FRAME ? 1 : -1;
  if (fabs (first->agreement - second->agreement) > ABOUT_EQUAL)
    return first->agreement > second->agreement ? 1 : -1;
  return first->by_causes - second->by_causes;
}

/* Whether @line, of which so much agrees, can bear a link by itself. */
static gboolean
is_telling (const Line *line, double agreement)
{
  double stock = 0;
  for (guint i = 0; i < line->words->len; i++)
    stock += word_at (line->words, i)->is_stock ? word_substance (word_at (line->words, i)) : 0;
  return agreement - stock >= (line->kind == LINE_OUTPUT ? LEAST_FOR_PLAIN_OUTPUT : GENERIC_SUBSTANCE);
}

/* Only bugs that claim the same line are rivals. */
static Basis
basis_of_quote (GArray *contenders, const Contender *contender)
{
  const Comparison *own = &contender->evidence.comparison;
  if (own->tie < TIE_FRAME && !is_telling (own->ours, own->agreement))
    return BASIS_NONE;
  guint equals = 0, lesser = 0;
  for (guint i = 0; i < contenders->len; i++)
    {
      const Contender *other = contender_at (contenders, i);
      if (other == contender || !is_same (other) || other->evidence.comparison.ours != own->ours)
        continue;
      int order = quote_compare (own, &other->evidence.comparison);
      if (order < 0)
        return BASIS_NONE;
      equals += order == 0;
      lesser += order > 0;
    }
  if (equals > MAX_SHARERS || (equals > 0 && (own->agreement < LEAST_FOR_SHARED_QUOTE || own->other_place)))
    return BASIS_NONE;
  if (own->tie < TIE_FRAME && equals + lesser > MAX_SHARERS)
    return BASIS_NONE;
  return own->tie >= TIE_FRAME && own->by_causes ? BASIS_CAUSE_AND_TEST : BASIS_CAUSE;
}

/* The log odds of @contender against the others together. A bug that quotes another line of the failure,
 * tells of another fault or only names the test, is no rival. */
static double
margin_of (GArray *contenders, const Contender *contender, gboolean rivals_only)
{
  double others = exp (-MAX_MARGIN);
  for (guint i = 0; i < contenders->len; i++)
    {
      const Contender *other = contender_at (contenders, i);
      if (other != contender && !other->is_faint
          && !(rivals_only
               && (other->basis != BASIS_NONE || other->evidence.other_cause || other->evidence.only_names)))
        others += exp (other->score - contender->score);
    }
  return -log (others);
}

static double
likelihood_of (const Contender *contender, double margin)
{
  double odds = CONFIDENCE_BIAS + CONFIDENCE_PER_MARGIN * margin + CONFIDENCE_PER_SCORE * contender->score;
  for (guint feature = 0; feature < N_FEATURES; feature++)
    odds += confidence_weights[feature] * contender->likeness.features[feature];
  return 1 / (1 + exp (-odds));
}

static gboolean
meets_in_cause (const Contender *contender)
{
  const Evidence *evidence = &contender->evidence;
  const LinePair *pair = &contender->likeness.text;
  if (evidence->other_frame || evidence->comparison.tie == TIE_APART || pair->bug->line->kind == LINE_SOURCE
      || (!pair->failure->is_cause && !(evidence->same_frame && evidence->comparison.agreement >= 1)))
    return FALSE;
  Alignment alignment = alignment_of (pair->failure->line->words, pair->bug->line->words);
  return is_telling (pair->failure->line, alignment.cause + alignment.places)
         && alignment.ours.inside + alignment.ours.after <= MOST_UNSHARED * alignment.cause
         && !alignment_tells_apart (&alignment) && MIN (alignment.ours.quoted, alignment.theirs.quoted) == 0;
}

gboolean
judgement_may_link_by_likeness (const Contender *contender, guint n_bugs)
{
  const Evidence *evidence = &contender->evidence;
  if (contender->is_faint || contender->likeness.text.bug == NULL || evidence->other_cause
      || evidence->is_bystander || evidence->comparison.sameness == SAME_BUT_VALUES)
    return FALSE;
  return meets_in_cause (contender)
         || (n_bugs >= TRUSTED_TRACKER && !evidence->fails_otherwise
             && contender->confidence >= SURE_LIKENESS);
}

/* The one contender for which @holds, or NULL if there are none or several. */
static Contender *
find_only (GArray *contenders, gboolean (*holds) (const Contender *contender))
{
  Contender *found = NULL;
  for (guint i = 0; i < contenders->len; i++)
    if (holds (contender_at (contenders, i)))
      {
        if (found != NULL)
          return NULL;
        found = contender_at (contenders, i);
      }
  return found;
}

static gboolean
only_names_test (const Contender *contender)
{
  return contender->evidence.only_names;
}

static gboolean
only_names_test_while_open (const Contender *contender)
{
  return only_names_test (contender) && family_pick (contender->family, NULL)->is_open;
}

static gboolean
has_other_values (const Contender *contender)
{
  return contender->evidence.comparison.sameness == SAME_BUT_VALUES;
}

/* For a failure that no bug quotes. */
static void
weigh_lesser_grounds (GArray *contenders, guint n_bugs)
{
  Contender *named = find_only (contenders, only_names_test);
  named = named != NULL ? named : find_only (contenders, only_names_test_while_open);
  Contender *alike = find_only (contenders, has_other_values);
  for (guint i = 0; i < contenders->len; i++)
    alike = is_same (contender_at (contenders, i)) ? NULL : alike;
  Contender *nearest = contender_at (contenders, 0);
  if (named != NULL && (named == nearest || !is_same (nearest)))
    named->basis = BASIS_NAME;
  else if (alike != NULL)
    alike->basis = BASIS_VALUES;
  else if (judgement_may_link_by_likeness (nearest, n_bugs))
    nearest->basis = BASIS_LIKENESS;
}

/* The same cause in the same test, or by the same way through the project's code. A bare "timeout" there may
 * have many. */
static gboolean
is_beyond_chance (const Contender *contender)
{
  const Comparison *comparison = &contender->evidence.comparison;
  gboolean same_trace =
      comparison->tie == TIE_FRAME && contender->likeness.features[FEATURE_OTHER_TRACE] < MOST_OF_TRACE;
  if (!comparison->by_causes || comparison->other_place || (comparison->tie != TIE_TEST && !same_trace))
    return FALSE;
  return comparison->agreement >= GENERIC_SUBSTANCE
         || (comparison->ours != NULL && comparison->ours->traits & (TRAIT_COMPARES | TRAIT_ASSERTS));
}

void
judgement_weigh (GArray *contenders, guint n_bugs)
{
  for (guint i = 0; i < contenders->len; i++)
    {
      Contender *contender = contender_at (contenders, i);
      double margin = margin_of (contenders, contender, FALSE);
      contender->confidence = likelihood_of (contender, MIN (margin, margin * n_bugs / TRUSTED_TRACKER));
      contender->basis = is_same (contender) ? basis_of_quote (contenders, contender) : BASIS_NONE;
    }

  /* A quote does not hold against a bug that is more like the failure as a whole, unless that has one too. */
  double floor = QUOTE_FLOOR * MIN (1, n_bugs / TRUSTED_TRACKER); /* fewer bugs give fewer chances */
  gboolean is_quoted = FALSE;
  for (guint i = 0; i < contenders->len; i++)
    {
      Contender *contender = contender_at (contenders, i);
      if (!is_beyond_chance (contender)
          && likelihood_of (contender, margin_of (contenders, contender, TRUE)) < floor)
        contender->basis = BASIS_NONE;
      is_quoted |= contender->basis != BASIS_NONE;
    }
  if (!is_quoted && contenders->len > 0)
    weigh_lesser_grounds (contenders, n_bugs);

  for (guint i = 0; i < contenders->len; i++)
    {
      Contender *contender = contender_at (contenders, i);
      if (contender->basis == BASIS_NONE)
        contender->confidence = MIN (contender->confidence, MOST_WITHOUT_BASIS);
      else if (contender->basis != BASIS_LIKENESS)
        contender->confidence = basis_confidence (contender->basis);
    }
}

void
judgement_weigh_line (GArray *contenders)
{
  for (guint i = 0; i < contenders->len; i++)
    {
      Contender *contender = contender_at (contenders, i);
      const Comparison *comparison = &contender->evidence.comparison;
      gboolean is_fault =
          comparison->ours != NULL && comparison->by_causes
          && (comparison->ours->kind == LINE_MESSAGE || comparison->agreement >= LEAST_FOR_PLAIN_OUTPUT);
      if (is_fault && is_same (contender) && basis_of_quote (contenders, contender) != BASIS_NONE)
        contender->basis = BASIS_LINE;
      contender->is_faint =
          contender->basis == BASIS_NONE && (!is_fault || comparison->agreement < LEAST_FOR_NEAR_LINE);
      contender->confidence =
          contender->basis != BASIS_NONE ? basis_confidence (BASIS_LINE) : NEAR_LINE_CONFIDENCE;
    }
}
