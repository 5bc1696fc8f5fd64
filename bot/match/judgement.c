#include "bot/match/judgement.h"

#include "bot/match/weights.h"

#include <math.h>

#define LEAD 0.4
#define SLACK0 0.3
#define SLACK 0.1
#define AFTER 1.0
#define MOVED 4.0
#define TWINS 1.0
#define TNM 0.1
#define TWINMIN 5.0
#define EXACT 3.0
#define GATE 2.0

#define contender_at(contenders, i) (&g_array_index (contenders, Contender, i))

static double
agreement (const Contender *contender)
{
  return contender->likeness.alignment.cause + contender->likeness.alignment.places;
}

static gboolean
is_leading_line (const Profile *failure, const ProfileLine *line)
{
  for (guint i = 0; i < failure->lines->len; i++)
    {
      const ProfileLine *other = profile_line (failure, i);
      if (other->signature->kind != SIGNATURE_TEST
          && other->mass * other->weight * LEAD > line->mass * line->weight)
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_word_for_word (const Alignment *a)
{
  double slack = SLACK0 + SLACK * a->cause;
  return !(a->failure.identities > 0 && a->bug.identities > 0) && a->failure.inside + a->bug.inside <= slack
         && MIN (a->failure.after, a->bug.after) < AFTER && !(a->bug.goes_on && a->bug.after >= 1)
         && MIN (a->failure.before, a->bug.before) <= 2 * slack
         && MIN (a->failure.before + a->failure.after, a->bug.before + a->bug.after) <= 2 * slack;
}

static gboolean
is_quoted (const Profile *failure, GArray *contenders, const Contender *contender)
{
  const Likeness *likeness = &contender->likeness;
  const Alignment *a = &likeness->alignment;
  if (likeness->text.bug == NULL || likeness->text.failure->signature->kind == SIGNATURE_FRAME
      || !is_word_for_word (a) || !is_leading_line (failure, likeness->text.failure))
    return FALSE;

  guint kin = 0, equals = 0;
  for (guint i = 0; i < contenders->len; i++)
    {
      const Contender *other = contender_at (contenders, i);
      if (other == contender || other->likeness.text.failure != likeness->text.failure)
        continue;
      if (agreement (other) > agreement (contender) + 0.5)
        return FALSE;
      kin += other->likeness.alignment.cause >= 0.8 * a->cause;
      equals += agreement (other) >= agreement (contender) - 0.5;
    }
  if (a->failure.places > 0 && a->bug.places > 0)
    return a->cause >= MOVED && kin == equals && equals <= TWINS
           && likeness->features[FEATURE_TEST_NAME_MISSING] < TNM;
  return agreement (contender) >= (equals > 0 ? TWINMIN : EXACT) && equals <= TWINS;
}

void
judgement_weigh (const Profile *failure, GArray *contenders)
{
  if (contenders->len == 0)
    return;
  double rest = exp (-6);
  for (guint i = 1; i < contenders->len; i++)
    rest += exp (contender_at (contenders, i)->score - contender_at (contenders, 0)->score);
  for (guint i = 0; i < contenders->len; i++)
    {
      Contender *contender = contender_at (contenders, i);
      double margin = i == 0 ? -log (rest) : contender->score - contender_at (contenders, 0)->score;
      double odds = confidence_bias + confidence_margin * margin;
      for (guint feature = 0; feature < N_FEATURES; feature++)
        odds += confidence_weights[feature] * contender->likeness.features[feature];
      contender->confidence = 1 / (1 + exp (-odds));
      contender->is_quoted = is_quoted (failure, contenders, contender);
      const Alignment *a = &contender->likeness.alignment;
      contender->may_link =
          contender->is_quoted
          || (i == 0 && agreement (contender) >= GATE
              && !(a->bug.goes_on && a->bug.after >= 1 && (a->failure.goes_on || a->failure.after == 0)));
    }
}
