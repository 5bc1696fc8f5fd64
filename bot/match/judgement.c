#include "bot/match/judgement.h"

#include "bot/match/weights.h"

#include <math.h>

/* These are amounts of word_substance (): about the number of words that are not commonplace. */

#define LEAST_FOR_QUOTE 3.0
#define LEAST_FOR_QUOTE_ELSEWHERE 4.0 /* in another pod or namespace than the bug's */
#define LEAST_FOR_SHARED_QUOTE 4.0    /* that another bug has too */
#define OWN_CAUSE 1.0                 /* so much, where the other line has something else, is another fault */
#define OWN_CAUSE_SHARE 0.3           /* of what agrees, unless both start a new clause there */
#define ABOUT_EQUAL 0.5

#define SLACK 0.3

#define SLACK_SHARE 0.1

#define KIN_SHARE 0.8      /* of the cause: a bug that has so much of it has the same kind of failure */
#define MAX_SHARERS 1      /* a fault is filed twice at times; a line that more bugs quote is a symptom */
#define LEADING_SHARE 0.25 /* of the failure's mass */
#define SHORT_PASTE 8.0    /* in a longer one, a line that reports no fault is only context */
#define SHORT_TRACE 3      /* fewer lines are no stack trace */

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
  return kind == SIGNATURE_MESSAGE || failure->lines->len > 1 || likeness->n_printed <= SHORT_PASTE;
}

/* In a long text, some line is bound to be in some bug. */
static gboolean
is_leading_line (const Profile *failure, const ProfileLine *line)
{
  double total = 0;
  for (guint i = 0; i < failure->lines->len; i++)
    {
      const ProfileLine *other = profile_line (failure, i);
      total += other->signature->kind != SIGNATURE_TEST ? other->mass * other->weight : 0;
    }
  return line->signature->kind != SIGNATURE_FRAME && line->mass * line->weight >= LEADING_SHARE * total;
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
is_quoted (const Profile *failure, GArray *contenders, const Contender *contender)
{
  const Likeness *likeness = &contender->likeness;
  const Alignment *alignment = &likeness->alignment;
  if (!contender->may_link || !is_word_for_word (alignment)
      || !is_leading_line (failure, likeness->text.failure))
    return FALSE;

  Rivals rivals = count_rivals (contenders, contender);
  if (rivals.betters > 0 || rivals.kin + rivals.equals > MAX_SHARERS)
    return FALSE;
  /* Where people file a bug for each place, or run a test for each, the place is what tells faults apart. */
  if (alignment->failure.places > 0 && alignment->bug.places > 0)
    return alignment->cause >= LEAST_FOR_QUOTE_ELSEWHERE && rivals.kin + rivals.equals == 0
           && likeness->features[FEATURE_NAME_IN_TEST] == 0;
  if (rivals.equals > 0)
    return agreement (contender) >= LEAST_FOR_SHARED_QUOTE && likeness->n_printed <= SHORT_PASTE;
  return agreement (contender) >= LEAST_FOR_QUOTE;
}

/* The log odds of @contender against all the others together. */
static double
margin_of (GArray *contenders, const Contender *contender)
{
  double others = exp (-MAX_MARGIN);
  for (guint i = 0; i < contenders->len; i++)
    if (contender_at (contenders, i) != contender && !contender_at (contenders, i)->is_faint)
      others += exp (contender_at (contenders, i)->score - contender->score);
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
      double margin = margin_of (contenders, contender);
      contender->confidence = confidence_of (contender, MIN (margin, margin * n_bugs / TRUSTED_TRACKER));
      contender->may_link = could_bear_link (failure, contender);
      contender->is_quoted = is_quoted (failure, contenders, contender);
    }
}

const LinePair *
judgement_evidence (const Contender *contender)
{
  const Likeness *likeness = &contender->likeness;
  gboolean texts_agree = agreement (contender) >= LEAST_FOR_LINK;
  return texts_agree || likeness->text.worth >= likeness->test.worth ? &likeness->text : &likeness->test;
}
