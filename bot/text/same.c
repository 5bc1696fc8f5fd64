#include "bot/text/same.h"

#include "bot/text/alignment.h"
#include "bot/text/keys.h"
#include "bot/text/test_name.h"

#include <string.h>

#define AS_PARTICULAR 0.8
#define MIN_VARYING 3
#define VARYING_SHARE 0.4
#define MAX_COMPARED_STATEMENTS 40 /* of ours */

static double
least_for_tie (Tie tie)
{
  return tie >= TIE_FRAME ? LEAST_WITH_TIE : tie == TIE_UNKNOWN ? LEAST_ALONE : LEAST_WHEN_APART;
}

static gboolean
frames_equal (const Frame *first, const Frame *second)
{
  gboolean have_files = first->file != NULL && second->file != NULL;
  if (have_files && !g_str_equal (first->file, second->file))
    return FALSE;
  return first->function != NULL && second->function != NULL ? g_str_equal (first->function, second->function)
                                                             : have_files;
}

static Tie
tie_of_tests (const Fault *ours, const Fault *theirs)
{
  const char *own = ours->inner_test != NULL ? ours->inner_test : ours->test;
  const char *other = theirs->inner_test != NULL ? theirs->inner_test : theirs->test;
  gboolean both_inner = ours->inner_test != NULL && theirs->inner_test != NULL;
  if (test_names_related (own, other) || (!both_inner && test_names_related (ours->test, theirs->test)))
    return TIE_TEST;
  return test_names_are_siblings (own, other) ? TIE_UNKNOWN : TIE_APART;
}

/* A file holds many tests, and many functions without a name. */
static gboolean
names_function (const Frame *frame)
{
  return frame->function != NULL && strpbrk (frame->function, "< ") == NULL;
}

/* Surefire may leave only the test's own frame of a trace. */
static gboolean
is_trimmed_from (const Fault *trimmed, const Fault *whole)
{
  guint foreign = 0;
  for (guint i = 0; i < trimmed->lines->len; i++)
    foreign += line_at (trimmed->lines, i)->kind == LINE_FRAME
               && line_at (trimmed->lines, i)->traits & TRAIT_FOREIGN;
  const Frame *only = &trimmed->frames[0];
  if (foreign > 0 || trimmed->n_frames != 1 || only->file == NULL || !g_str_has_suffix (only->file, ".java"))
    return FALSE;
  return frames_equal (only, &whole->frames[whole->n_frames - 1]);
}

/* Its message and its place are one line, so a quotation of the one has the other. */
static gboolean
says_where (const Fault *fault)
{
  return fault->n_frames > 0 && fault_cause (fault) != NULL
         && fault->frames[0].line->number == fault_cause (fault)->line->number;
}

static Tie
tie_of (const Fault *ours, const Fault *theirs, Tie given, gboolean *out_other_frames)
{
  gboolean have_frames = ours->n_frames > 0 && theirs->n_frames > 0;
  *out_other_frames = have_frames && !frames_equal (&ours->frames[0], &theirs->frames[0])
                      && !is_trimmed_from (ours, theirs) && !is_trimmed_from (theirs, ours);
  /* One mistake in a header, or one missing name, may stop any of several files. */
  if (says_where (ours) && says_where (theirs)
      && (!*out_other_frames || fault_cause (ours)->line->traits & TRAIT_BUILD))
    {
      given = *out_other_frames ? given : TIE_FRAME;
      have_frames = *out_other_frames = FALSE;
    }
  if (ours->test != NULL && theirs->test != NULL)
    given = tie_of_tests (ours, theirs);
  if (given == TIE_TEST)
    return given;
  if (*out_other_frames)
    return TIE_APART;
  return have_frames && names_function (&ours->frames[0]) && names_function (&theirs->frames[0]) ? TIE_FRAME
                                                                                                 : given;
}

/* What is missing counts: a text is about its cause, so another of its lines must say as much to stand for
 * it. Gives G_MAXDOUBLE for two statements that cannot make their failures the same. */
static double
least_for_roles (const Fault *ours, const Statement *own, const Fault *theirs, const Statement *other,
                 Tie tie)
{
  const Statement *our_cause = fault_cause (ours), *their_cause = fault_cause (theirs);
  double least = least_for_tie (tie);
  if (own->role == STATEMENT_CAUSE && other->role == STATEMENT_CAUSE)
    return least;
  if (other->role == STATEMENT_WRAPPER)
    return G_MAXDOUBLE;
  /* Other lines only show the compared data again, of which both faults expect the same. */
  gboolean are_checks = statements_have (own, other, TRAIT_ASSERTS)
                        && (own->role == STATEMENT_CAUSE || other->role == STATEMENT_CAUSE);
  if (statements_have (our_cause, their_cause, TRAIT_ASSERTS) && !are_checks)
    return G_MAXDOUBLE;
  if (own->role == STATEMENT_WRAPPER)
    {
      /* A quotation of the wrapper alone will do if that repeats the cause or has it below, or if the test is
       * the same. */
      const char *message = strstr (our_cause->line->text, ": ");
      gboolean repeats_cause = message != NULL && strstr (own->text, message + strlen (": ")) != NULL;
      for (guint i = 1; i < theirs->statements->len; i++)
        repeats_cause |= g_str_equal (statement_at (theirs, i)->text, our_cause->text);
      return other->role == STATEMENT_CAUSE && (repeats_cause || tie == TIE_TEST) ? MAX (least, 1)
                                                                                  : G_MAXDOUBLE;
    }
  least = MAX (least, tie == TIE_TEST ? LEAST_ALONE : LEAST_FOR_PART);
  if (other->role == STATEMENT_CAUSE)
    return least;
  gboolean has_own_verdict = statements_have (our_cause, their_cause, TRAIT_VERDICT)
                             && MIN (our_cause->substance, their_cause->substance) >= OWN_CAUSE;
  if (own->role != STATEMENT_CAUSE && (has_own_verdict || !fault_is_generic (ours)))
    return G_MAXDOUBLE;
  if (fault_is_crash (theirs))
    return G_MAXDOUBLE;
  return MAX (least, tie == TIE_TEST && own->role == STATEMENT_CAUSE
                         ? 0
                         : AS_PARTICULAR * MIN (their_cause->substance, LEAST_FOR_BEGINNING));
}

static gboolean
may_agree (const Statement *first, const Statement *second)
{
  int shared = 0, a = 0, b = 0;
  for (guint i = 0; i < G_N_ELEMENTS (first->sketch); i++)
    {
      shared += __builtin_popcountll (first->sketch[i] & second->sketch[i]);
      a += __builtin_popcountll (first->sketch[i]);
      b += __builtin_popcountll (second->sketch[i]);
    }
  return shared > 1 && 2 * shared >= MIN (a, b);
}

static gboolean
is_better (const Comparison *first, const Comparison *second)
{
  if (first->sameness != second->sameness)
    return first->sameness > second->sameness;
  return first->sameness != SAME_NOT && !second->by_causes && first->agreement > second->agreement;
}

/* One of them says nothing in words. */
static Comparison
silent_compare (const Fault *ours, const Fault *theirs, Comparison comparison)
{
  if (ours->n_frames > 1 && theirs->n_frames > 1 && !comparison.other_frames
      && frames_equal (&ours->frames[1], &theirs->frames[1])
      && (fault_cause (ours) == NULL || fault_is_crash (ours)))
    return (Comparison){ SAME_FAILURE,
                         comparison.tie,
                         LEAST_WHEN_APART,
                         .by_causes = TRUE,
                         .ours = ours->frames[0].line,
                         .theirs = theirs->frames[0].line };
  if (comparison.tie == TIE_TEST && !comparison.other_frames && fault_cause (ours) == fault_cause (theirs))
    comparison.sameness = SAME_FAILURE;
  return comparison;
}

static gboolean
has_own_companion (const Fault *fault, const Fault *other)
{
  for (guint i = 1; i < fault->statements->len; i++)
    {
      const Statement *companion = statement_at (fault, i);
      gboolean is_shared = !companion->is_companion;
      for (guint k = 0; !is_shared && k < other->statements->len; k++)
        is_shared = statements_compare (companion, statement_at (other, k), TIE_TEST, LEAST_WITH_TIE).sameness
                    == SAME_FAILURE;
      if (!is_shared)
        return TRUE;
    }
  return FALSE;
}

/* The line that was taken for the cause may be what two faults have in common, and the next what they are. In
 * other tests, a runner's verdict has other lines around it anyway. */
static Sameness
sameness_beside_cause (const Fault *ours, const Fault *theirs, Tie tie)
{
  if ((tie != TIE_TEST && statements_have (fault_cause (ours), fault_cause (theirs), TRAIT_VERDICT))
      || fault_digest_companions (ours) == 0 || fault_digest_companions (theirs) == 0
      || !has_own_companion (ours, theirs) || !has_own_companion (theirs, ours))
    return SAME_FAILURE;
  return tie == TIE_TEST ? SAME_BUT_VALUES : SAME_NOT;
}

static gboolean
contexts_differ_in_a_word (const Fault *ours, const Fault *theirs)
{
  const Statement *own = fault_context (ours), *other = fault_context (theirs);
  if (own == NULL || other == NULL || own->words->len != other->words->len)
    return FALSE;
  guint swapped = 0;
  for (guint i = 0; i < own->words->len; i++)
    if (word_at (own->words, i)->term != word_at (other->words, i)->term)
      swapped += word_at (own->words, i)->role == ROLE_NONE;
  return swapped == 1 && own->words->len > 1;
}

/* One function may raise the same error in two statements. A quotation may be cut short. */
static gboolean
are_raised_apart (const Fault *ours, const Fault *theirs)
{
  if (ours->n_frames == 0 || theirs->n_frames == 0 || ours->frames[0].source == NULL
      || theirs->frames[0].source == NULL || !frames_equal (&ours->frames[0], &theirs->frames[0]))
    return FALSE;
  const char *own = ours->frames[0].source->text, *other = theirs->frames[0].source->text;
  own += strspn (own, "> ");
  other += strspn (other, "> ");
  return !g_str_has_prefix (own, other) && !g_str_has_prefix (other, own);
}

Comparison
faults_compare (const Fault *ours, const Fault *theirs, Tie tie)
{
  gboolean other_frames = FALSE;
  tie = tie_of (ours, theirs, tie, &other_frames);
  if (fault_cause (ours) == NULL || fault_cause (theirs) == NULL)
    return silent_compare (ours, theirs, (Comparison){ SAME_NOT, tie, .other_frames = other_frames });

  /* In one test, other frames make it as much another failure as another test does. */
  Tie strength = other_frames ? TIE_APART : tie;
  Comparison best =
      statements_compare (fault_cause (ours), fault_cause (theirs), strength, least_for_tie (strength));
  best.by_causes = TRUE;
  gboolean other_cause = best.other_cause;
  gboolean is_crash = (fault_cause (ours)->line->traits | fault_cause (theirs)->line->traits) & TRAIT_CRASH;
  gboolean is_placed = tie >= TIE_FRAME || says_where (ours) || says_where (theirs);
  if (is_crash && (other_frames || (!is_placed && best.agreement < LEAST_FOR_BEGINNING)))
    best.sameness = SAME_NOT;
  else if (is_crash && best.sameness == SAME_FAILURE && ours->n_frames > 0 && theirs->n_frames > 0)
    best.agreement += LEAST_WHEN_APART;

  /* Causes that differ in a value or in their end are not made up for by lines that follow from either. */
  gboolean is_settled = best.sameness != SAME_NOT || (is_crash && other_frames);
  for (guint i = 0; !is_settled && i < MIN (ours->statements->len, MAX_COMPARED_STATEMENTS); i++)
    for (guint k = i == 0; k < theirs->statements->len; k++)
      {
        const Statement *own = statement_at (ours, i), *other = statement_at (theirs, k);
        double least =
            may_agree (own, other) ? least_for_roles (ours, own, theirs, other, strength) : G_MAXDOUBLE;
        if (least == G_MAXDOUBLE || (own->line->traits | other->line->traits) & TRAIT_CRASH)
          continue;
        Comparison comparison = statements_compare (own, other, strength, least);
        if (comparison.sameness == SAME_FAILURE && is_better (&comparison, &best))
          best = comparison;
      }
  if (best.sameness == SAME_FAILURE
      && (best.sameness = sameness_beside_cause (ours, theirs, tie)) != SAME_FAILURE)
    other_cause = TRUE;
  if (best.sameness == SAME_FAILURE && tie != TIE_FRAME && contexts_differ_in_a_word (ours, theirs))
    {
      best.sameness = SAME_NOT;
      other_cause = TRUE;
    }
  if (best.sameness == SAME_FAILURE && fault_cause (ours)->substance < LEAST_FOR_BEGINNING
      && are_raised_apart (ours, theirs))
    best.sameness = SAME_BUT_VALUES;
  best.tie = tie;
  best.other_cause = other_cause && best.sameness != SAME_FAILURE;
  best.other_frames = other_frames;
  return best;
}

gboolean
faults_same (const Fault *first, const Fault *second)
{
  Comparison one = faults_compare (first, second, TIE_UNKNOWN);
  return one.sameness == SAME_FAILURE && faults_compare (second, first, TIE_UNKNOWN).sameness == SAME_FAILURE;
}

static gboolean
vary_in_test (const GArray *history, LineHash test)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (gint64));
  guint changes = 0;
  for (guint i = 0; i < history->len; i++)
    {
      const RunValues *run = &g_array_index (history, RunValues, i);
      if (run->test != test)
        continue;
      changes += values->len > 0 && run->values != g_array_index (values, gint64, values->len - 1);
      g_array_append_val (values, run->values);
    }
  guint count = values->len;
  keys_sort (values);
  return values->len >= MIN_VARYING && MAX (values->len, changes) >= VARYING_SHARE * count;
}

gboolean
values_vary (const GArray *history)
{
  for (guint i = 0; i < history->len; i++)
    if (vary_in_test (history, g_array_index (history, RunValues, i).test))
      return TRUE;
  return FALSE;
}
