#include "bot/match/judgement.h"

#include "bot/match/weights.h"

#include <math.h>

/* Amounts of word_substance (), which is about the number of words that are not commonplace. What a quote
 * must share with the failure's line, when it is: */
#define LEAST_FOR_WHOLE_LINE LEAST_FOR_LINK
#define LEAST_FOR_PART_OF_LINE 2.5
#define LEAST_FOR_OTHER_PLACE 3.5
#define LEAST_FOR_PLAIN_OUTPUT 3.5 /* a lone line that reports no fault */
#define LEAST_FOR_SHARED_QUOTE 4.0 /* in another bug too */

#define OWN_CAUSE 1.0       /* so much, where the other line has something else, tells of another fault */
#define OWN_CAUSE_SHARE 0.3 /* or this share of what agrees, unless both lines start a new clause there */
#define ABOUT_EQUAL 0.5
#define SLACK 0.3 /* what a quote may differ by, plus a share of what agrees */
#define SLACK_SHARE 0.2

#define KIN_SHARE 0.8 /* a bug that has so much of a quote's cause has the same kind of failure */
#define MAX_SHARERS 1 /* a fault is filed twice at times; a line that more bugs have is a symptom */

#define QUOTED_SHARE 0.15      /* of the failure, that a quote must account for */
#define QUOTED_TRACE_SHARE 0.5 /* unrelated traces share many frames */
#define QUOTE_FLOOR 0.45       /* the confidence below which a quote counts as chance */

#define SHORT_TRACE 3 /* fewer lines are no stack trace */

#define MAX_MARGIN 6.0
#define TRUSTED_TRACKER 100.0 /* among fewer bugs, being the nearest says less */

#define contender_at(contenders, i) (&g_array_index (contenders, Contender, i))

static double
agreement (const Contender *contender)
{
  return contender->likeness.alignment.cause + contender->likeness.alignment.places;
}

/* The lines start alike and name another operator, alert or code, or go on to other causes. Or the failure's
 * line stops where the bug's gets to its cause. */
static gboolean
tells_another_fault (const Alignment *alignment)
{
  const Surplus *failure = &alignment->failure, *bug = &alignment->bug;
  if (failure->identities > 0 && bug->identities > 0)
    return TRUE;
  if (failure->after < OWN_CAUSE)
    return bug->goes_on && bug->after >= OWN_CAUSE;
  return MIN (failure->after, bug->after) >= MAX (OWN_CAUSE, OWN_CAUSE_SHARE * alignment->cause)
         || (failure->goes_on && bug->goes_on && bug->after >= OWN_CAUSE);
}

static gboolean
could_bear_link (const Profile *failure, const Contender *contender)
{
  const Likeness *likeness = &contender->likeness;
  if (contender->is_faint || agreement (contender) < LEAST_FOR_LINK
      || tells_another_fault (&likeness->alignment))
    return FALSE;
  SignatureKind kind = likeness->text.failure->signature->kind;
  if (kind == SIGNATURE_FRAME)
    return failure->lines->len >= SHORT_TRACE;
  if (kind == SIGNATURE_MESSAGE || failure->lines->len > 1)
    return TRUE;
  return likeness->n_printed <= SHORT_PASTE && agreement (contender) >= LEAST_FOR_PLAIN_OUTPUT;
}

/* In a long text, some line is bound to be in some bug. */
static gboolean
is_much_of_failure (const Likeness *likeness)
{
  gboolean is_frame = likeness->text.failure->signature->kind == SIGNATURE_FRAME;
  return likeness->share_found >= (is_frame ? QUOTED_TRACE_SHARE : QUOTED_SHARE);
}

/* One line holds the other, give or take places, a few commonplace words, and a person's words around it. */
static gboolean
is_word_for_word (const Alignment *alignment)
{
  const Surplus *failure = &alignment->failure, *bug = &alignment->bug;
  double slack = SLACK + SLACK_SHARE * alignment->cause;
  return failure->inside + bug->inside <= slack && MIN (failure->after, bug->after) < OWN_CAUSE
         && MIN (failure->before + failure->after, bug->before + bug->after) <= 2 * slack;
}

typedef struct
{
  guint betters, equals, kin;
} Rivals;

/* Only bugs that claim the same line are rivals. */
static Rivals
count_rivals (GArray *contenders, const Contender *contender)
{
  Rivals rivals = { 0 };
  for (guint i = 0; i < contenders->len; i++)
    {
      const Contender *other = contender_at (contenders, i);
      if (other == contender || other->is_faint
          || other->likeness.text.failure != contender->likeness.text.failure)
        continue;
      if (agreement (other) > agreement (contender) + ABOUT_EQUAL)
        rivals.betters++;
      else if (agreement (other) >= agreement (contender) - ABOUT_EQUAL)
        rivals.equals++;
      else if (other->likeness.alignment.cause >= KIN_SHARE * contender->likeness.alignment.cause)
        rivals.kin++;
    }
  return rivals;
}

static gboolean
is_quoted (GArray *contenders, const Contender *contender)
{
  const Likeness *likeness = &contender->likeness;
  const Alignment *alignment = &likeness->alignment;
  if (!contender->may_link || !is_word_for_word (alignment) || !is_much_of_failure (likeness))
    return FALSE;

  Rivals rivals = count_rivals (contenders, contender);
  if (rivals.betters > 0 || rivals.kin + rivals.equals > MAX_SHARERS)
    return FALSE;
  /* Where people file a bug for each place, or run a test for each, the place is what tells faults apart. */
  if (alignment->failure.places > 0 && alignment->bug.places > 0)
    return alignment->cause >= LEAST_FOR_OTHER_PLACE && rivals.kin + rivals.equals == 0
           && likeness->features[FEATURE_NAME_IN_TEST] == 0;
  if (rivals.equals > 0)
    return agreement (contender) >= LEAST_FOR_SHARED_QUOTE && likeness->n_printed <= SHORT_PASTE;
  gboolean is_whole_line = alignment->failure.before + alignment->failure.after < OWN_CAUSE;
  return agreement (contender) >= (is_whole_line ? LEAST_FOR_WHOLE_LINE : LEAST_FOR_PART_OF_LINE);
}

/* The log odds of @contender against the others together. */
static double
margin_of (GArray *contenders, const Contender *contender, gboolean skips_quoted)
{
  double others = exp (-MAX_MARGIN);
  for (guint i = 0; i < contenders->len; i++)
    {
      const Contender *other = contender_at (contenders, i);
      if (other != contender && !other->is_faint && !(skips_quoted && other->is_quoted))
        others += exp (other->score - contender->score);
    }
  return -log (others);
}

static double
confidence_of (const Contender *contender, double margin)
{
  const double *features = contender->likeness.features;
  double odds = CONFIDENCE_BIAS + CONFIDENCE_PER_MARGIN * margin + CONFIDENCE_PER_SCORE * contender->score
                + CONFIDENCE_PER_LINE_COVERAGE * features[FEATURE_LINE_COVERAGE]
                + CONFIDENCE_PER_NAME_IN_TEST * features[FEATURE_NAME_IN_TEST];
  return 1 / (1 + exp (-odds));
}

void
judgement_weigh (const Profile *failure, GArray *contenders, guint n_bugs)
{
  for (guint i = 0; i < contenders->len; i++)
    {
      Contender *contender = contender_at (contenders, i);
      double margin = margin_of (contenders, contender, FALSE);
      contender->confidence = confidence_of (contender, MIN (margin, margin * n_bugs / TRUSTED_TRACKER));
      contender->may_link = could_bear_link (failure, contender);
      contender->is_quoted = is_quoted (contenders, contender);
    }
  /* A quote does not hold against a bug that is more like the failure as a whole, unless that has one too. */
  for (guint i = 0; i < contenders->len; i++)
    {
      Contender *contender = contender_at (contenders, i);
      if (contender->is_quoted)
        contender->is_quoted =
            confidence_of (contender, margin_of (contenders, contender, TRUE)) >= QUOTE_FLOOR;
    }
}

const LinePair *
judgement_evidence (const Contender *contender)
{
  const Likeness *likeness = &contender->likeness;
  gboolean texts_agree = agreement (contender) >= LEAST_FOR_LINK;
  return texts_agree || likeness->text.worth >= likeness->test.worth ? &likeness->text : &likeness->test;
}
