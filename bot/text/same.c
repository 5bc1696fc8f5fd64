#include "bot/text/same.h"

#include "bot/text/alignment.h"
#include "bot/text/assertion.h"
#include "bot/text/keys.h"
#include "bot/text/test_name.h"

#include <string.h>

/* Amounts of word_substance (), which is about the number of words that are no stop words. What two
 * statements must have in common when: */
#define LEAST_WITH_TIE 0.1
#define LEAST_ALONE GENERIC_SUBSTANCE
#define LEAST_FOR_PART                                                                                       \
  2.5 /* each has words around it that the other lacks, or one is not its text's cause                       \
       */
#define LEAST_WHEN_APART 3.0 /* they are of other tests or frames */
#define LEAST_FOR_OTHER_PLACE 3.5
#define LEAST_FOR_ENDING 3.0    /* they come by other ways to one cause */
#define LEAST_FOR_BEGINNING 6.0 /* ours goes on to a cause that theirs leaves out */

#define SLACK 0.3 /* what two lines may differ by, plus a share of what agrees */
#define SLACK_SHARE 0.2
#define OWN_STATE 0.5
#define SAME_ITEMS 0.7
#define AS_PARTICULAR 0.8

/* A number of three digits or more, or a word in quotes. */
#define PARTICULAR_VALUES "\\d[\\d.]+\\d|(?<=[\"'`])[^\\s\"'`]{4,}(?=[\"'`])"

#define MIN_VARYING 3
#define VARYING_SHARE 0.4
#define TEMPLATE_SHARE 0.7
#define MAX_COMPARED_STATEMENTS 40 /* of ours */

static gboolean
has_details (const Statement *statement)
{
  return statement->words != statement->line->words;
}

static gboolean
both_have (const Statement *first, const Statement *second, LineTrait trait)
{
  return (first->line->traits & second->line->traits & trait) != 0;
}

/* People often leave them out, unless the line before them says next to nothing. */
static gboolean
needs_details (const Statement *statement, const Statement *other)
{
  return has_details (statement)
         && (has_details (other) || (statement->line->words->len <= 2 && other->line->words->len > 2));
}

/* A quotation may leave out values at either end. */
static gboolean
values_agree (const char *first, const char *second)
{
  const char *longer = strlen (first) > strlen (second) ? first : second;
  const char *shorter = longer == first ? second : first;
  for (const char *at = longer; (at = strstr (at, shorter)) != NULL; at++)
    if (at == longer || at[-1] == ' ')
      return TRUE;
  return FALSE;
}

/* The least agreement at which the aligned lines say the same; G_MAXDOUBLE if they do not. */
static double
least_agreement (const Alignment *alignment)
{
  const Surplus *ours = &alignment->ours, *theirs = &alignment->theirs;
  double slack = SLACK + SLACK_SHARE * alignment->cause;
  if (alignment_tells_apart (alignment) || ours->inside + theirs->inside > slack
      || MIN (ours->after, theirs->after) >= OWN_CAUSE || (ours->quoted > 0 && theirs->quoted > 0))
    return G_MAXDOUBLE;
  /* A quotation that was cut short has no words of its own. */
  if ((ours->after > alignment->cause / 2 && theirs->inside > SLACK)
      || (theirs->after > alignment->cause / 2 && ours->inside > SLACK))
    return G_MAXDOUBLE;
  /* "is not available" and "is still updating" have no word of their own, but are all that the lines say. */
  if (MIN (ours->after, theirs->after) >= OWN_STATE && alignment->cause < LEAST_FOR_OTHER_PLACE)
    return G_MAXDOUBLE;
  if (ours->goes_on && ours->after >= OWN_CAUSE)
    return MAX (LEAST_FOR_BEGINNING, ours->after);
  if (MIN (ours->before, theirs->before) > slack)
    return ours->at_clause && theirs->at_clause
               ? LEAST_FOR_ENDING
               : MAX (LEAST_FOR_BEGINNING, 3 * MIN (ours->before, theirs->before));
  double around = MAX (ours->before + ours->after, theirs->before + theirs->after);
  return around < OWN_CAUSE ? LEAST_WITH_TIE : MIN (around, LEAST_FOR_PART);
}

gboolean
texts_fit_one_template (const char *first, const char *second)
{
  guint count = 0, equal = 0;
  for (; *first != '\0' && *second != '\0'; count++)
    {
      gsize a = strcspn (first, " "), b = strcspn (second, " ");
      gboolean both_quoted = strcspn (first, "'\"") < a && strcspn (second, "'\"") < b;
      equal += both_quoted || (a == b && memcmp (first, second, a) == 0);
      first += a + (first[a] == ' ');
      second += b + (second[b] == ' ');
    }
  return *first == *second && equal >= TEMPLATE_SHARE * count;
}

/* "3 too small, 5 tainted": such counts come in any order, and with a kind more or less. */
static gboolean
lists_same_counts (const Line *first, const Line *second)
{
  if (strstr (first->text, ", <n> ") == NULL || strstr (second->text, ", <n> ") == NULL
      || text_opening (first->text) != text_opening (second->text))
    return FALSE;
  guint least =
      MIN (texts_common_words (first->text, first->text), texts_common_words (second->text, second->text));
  return least > LEAST_FOR_BEGINNING && texts_common_words (first->text, second->text) >= SAME_ITEMS * least;
}

/* A quotation may leave lines out, and a report may have only the first. */
static gboolean
assert_same_data (const Statement *ours, const Statement *theirs)
{
  return assertion_stands_in (theirs->lines, ours->text)
         || (!(has_details (ours) && has_details (theirs))
             && assertion_stands_in (ours->lines, theirs->text));
}

static double
least_for_tie (Tie tie)
{
  return tie >= TIE_FRAME ? LEAST_WITH_TIE : tie == TIE_UNKNOWN ? LEAST_ALONE : LEAST_WHEN_APART;
}

static const char *
text_to_compare (const Statement *statement, const Statement *other)
{
  return needs_details (statement, other) ? statement->text : statement->line->text;
}

static gboolean
have_other_values (const Statement *ours, const Statement *theirs)
{
  if (*ours->values != '\0' && *theirs->values != '\0' && !values_agree (ours->values, theirs->values))
    return TRUE;
  if (both_have (ours, theirs, TRAIT_ASSERTS))
    return !assert_same_data (ours, theirs);
  /* Words agree in any letter case, but the key 'no' is not 'NO'. */
  return strpbrk (ours->text, "'\"") != NULL && g_ascii_strcasecmp (ours->text, theirs->text) == 0
         && !g_str_equal (ours->text, theirs->text);
}

/* least_agreement (), where the kind of the statements does not settle it. */
static double
agreement_needed (const Statement *ours, const Statement *theirs, const Alignment *alignment)
{
  /* What a compiler quotes is code, in which every word counts. */
  if (both_have (ours, theirs, TRAIT_BUILD) && strchr (ours->text, '\'') != NULL
      && alignment->ours.inside + alignment->theirs.inside > 0)
    return G_MAXDOUBLE;
  if (g_str_equal (text_to_compare (ours, theirs), text_to_compare (theirs, ours))
      || (both_have (ours, theirs, TRAIT_ASSERTS) && assert_same_data (ours, theirs))
      || lists_same_counts (ours->line, theirs->line))
    return 0;
  return least_agreement (alignment);
}

/* Of one test. What an assertion got may come in any order and length. */
static gboolean
are_one_check (const Statement *ours, const Statement *theirs)
{
  return texts_fit_one_template (text_to_compare (ours, theirs), text_to_compare (theirs, ours))
         || (both_have (ours, theirs, TRAIT_ASSERTS)
             && texts_fit_one_template (ours->line->text, theirs->line->text));
}

static Comparison
statements_compare (const Statement *ours, const Statement *theirs, Tie tie, double least)
{
  Alignment alignment = alignment_of (needs_details (ours, theirs) ? ours->words : ours->line->words,
                                      needs_details (theirs, ours) ? theirs->words : theirs->line->words);
  gboolean other_values = have_other_values (ours, theirs);
  Comparison comparison = { SAME_NOT,
                            tie,
                            alignment.cause + alignment.places,
                            .other_place = alignment.ours.places > 0 && alignment.theirs.places > 0,
                            .other_cause = other_values || alignment_tells_apart (&alignment),
                            .ours = ours->line,
                            .theirs = theirs->line };
  if (ours->line->traits & TRAIT_GIVES_UP && ours->substance == 0)
    comparison.agreement = MIN (comparison.agreement, LEAST_WITH_TIE);
  gboolean compares = *ours->values != '\0' && *theirs->values != '\0';
  if (compares)
    comparison.agreement += MIN (values_substance (ours->values), values_substance (theirs->values));

  gboolean fits = comparison.agreement >= MAX (least, agreement_needed (ours, theirs, &alignment))
                  && (!comparison.other_place || (!compares && alignment.cause >= LEAST_FOR_OTHER_PLACE));
  if (fits && !other_values)
    comparison.sameness = SAME_FAILURE;
  else if ((fits && tie != TIE_APART)
           || (tie == TIE_TEST && alignment.ours.identities == 0 && are_one_check (ours, theirs)))
    comparison.sameness = SAME_BUT_VALUES;
  return comparison;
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

static Tie
tie_of (const Fault *ours, const Fault *theirs, Tie given, gboolean *out_other_frames)
{
  gboolean have_frames = ours->n_frames > 0 && theirs->n_frames > 0;
  *out_other_frames = have_frames && !frames_equal (&ours->frames[0], &theirs->frames[0]);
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
  gboolean are_checks = both_have (own, other, TRAIT_ASSERTS)
                        && (own->role == STATEMENT_CAUSE || other->role == STATEMENT_CAUSE);
  if (both_have (our_cause, their_cause, TRAIT_ASSERTS) && !are_checks)
    return G_MAXDOUBLE;
  if (own->role == STATEMENT_WRAPPER)
    {
      /* A quotation of the wrapper alone will do if that repeats the cause, or if the test is the same. */
      const char *message = strstr (our_cause->line->text, ": ");
      gboolean repeats_cause = message != NULL && strstr (own->text, message + strlen (": ")) != NULL;
      return other->role == STATEMENT_CAUSE && (repeats_cause || tie == TIE_TEST) ? MAX (least, 1)
                                                                                  : G_MAXDOUBLE;
    }
  least = MAX (least, tie == TIE_TEST ? LEAST_ALONE : LEAST_FOR_PART);
  if (other->role == STATEMENT_CAUSE)
    return least;
  gboolean has_own_verdict = both_have (our_cause, their_cause, TRAIT_VERDICT)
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
  if (is_crash && (other_frames || (tie < TIE_FRAME && best.agreement < LEAST_FOR_BEGINNING)))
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
  best.tie = tie;
  best.other_cause = other_cause && best.sameness != SAME_FAILURE;
  best.other_frames = other_frames;
  return best;
}

Comparison
fault_compare_prose (const Fault *ours, const Line *sentence, Tie tie)
{
  const Statement *cause = fault_cause (ours);
  Comparison comparison = { SAME_NOT, tie, .theirs = sentence };
  if (tie == TIE_TEST && cause != NULL && cause->line->kind == LINE_MESSAGE && *cause->values == '\0'
      && cause->line->words->len > 2 && strstr (sentence->text, cause->line->text) != NULL)
    return (Comparison){ SAME_FAILURE,      tie, cause->substance, .by_causes = TRUE, .ours = cause->line,
                         .theirs = sentence };
  if (fault_is_generic (ours) || cause == NULL || cause->line->traits & (TRAIT_CRASH | TRAIT_COMPARES)
      || sentence->words->len < cause->words->len / 2)
    return comparison;

  Alignment alignment = alignment_of (cause->line->words, sentence->words);
  double left_out = alignment.ours.inside + alignment.ours.after + alignment.theirs.inside;
  comparison.ours = cause->line;
  comparison.agreement = alignment.cause + alignment.places;
  if (left_out <= SLACK && alignment.ours.at_clause && alignment.ours.places == 0 && !alignment.theirs.goes_on
      && alignment.cause >= (tie == TIE_TEST ? LEAST_ALONE : LEAST_FOR_OTHER_PLACE))
    comparison.sameness = SAME_FAILURE;
  return comparison;
}

static gboolean
has_word (const Line *line, const char *text, gsize length)
{
  return words_have (line->words, line->words->len, term_of_text (text, length));
}

Comparison
fault_find_mention (const Fault *ours, const Line *sentence)
{
  const Statement *cause = fault_cause (ours);
  const char *function = ours->n_frames > 0 ? ours->frames[0].function : NULL;
  if (cause == NULL || function == NULL || !has_word (sentence, function, strlen (function)))
    return (Comparison){ SAME_NOT };

  /* A message of its own would tell one fault in that function from another. */
  const char *text = cause->line->text;
  gsize end = strcspn (text, ": "), start = end;
  while (start > 0 && g_ascii_isalnum (text[start - 1]))
    start--;
  gboolean is_bare = text[end] == '\0' || (text[end] == ':' && fault_is_crash (ours));
  g_autofree char *call = g_strconcat (function, "(", NULL);
  g_autofree char *member = g_strconcat (".", function, NULL);
  gboolean is_code = strstr (sentence->text, call) != NULL || strstr (sentence->text, member) != NULL
                     || strchr (function, '_') != NULL;
  gboolean is_in_test = ours->test != NULL && strstr (ours->test, function) != NULL;
  if (!is_bare || !is_code || is_in_test || !has_word (sentence, text + start, end - start))
    return (Comparison){ SAME_NOT };
  return (Comparison){ SAME_FAILURE,      TIE_FRAME,           LEAST_WHEN_APART,
                       .by_causes = TRUE, .ours = cause->line, .theirs = sentence };
}

Comparison
fault_find_line (const Fault *ours, const Line *line, Tie tie)
{
  for (guint i = 0; i < ours->statements->len; i++)
    {
      const Statement *own = statement_at (ours, i);
      const char *message = strstr (own->line->text, ": ");
      gboolean is_equal = g_str_equal (own->line->text, line->text)
                          || (message != NULL && g_str_equal (message + strlen (": "), line->text));
      is_equal &=
          line->values == NULL || own->line->values == NULL || values_agree (own->line->values, line->values);
      if (is_equal && own->role != STATEMENT_WRAPPER && text_substance (line->text) >= LEAST_FOR_PART)
        return (Comparison){ SAME_FAILURE, tie, own->substance, .ours = own->line, .theirs = line };
    }
  return (Comparison){ SAME_NOT, tie };
}

static gboolean
has_value (const char *text, const char *value)
{
  for (const char *at = text; (at = strstr (at, value)) != NULL; at++)
    {
      const char *after = at + strlen (value) + (at[strlen (value)] == '.');
      if ((at == text || strchr (".0123456789", at[-1]) == NULL) && !g_ascii_isdigit (*after))
        return TRUE;
    }
  return FALSE;
}

gboolean
fault_has_value_of (const Fault *fault, const Line *sentence)
{
  const Statement *cause = fault_cause (fault);
  if (cause == NULL)
    return FALSE;
  static GRegex *values;
  if (g_once_init_enter (&values))
    g_once_init_leave (&values, g_regex_new (PARTICULAR_VALUES, 0, 0, NULL));
  g_autoptr (GMatchInfo) found = NULL;
  for (g_regex_match (values, sentence->printed, 0, &found); g_match_info_matches (found);
       g_match_info_next (found, NULL))
    {
      g_autofree char *value = g_match_info_fetch (found, 0);
      gboolean is_in_name = fault->test != NULL && strstr (fault->test, value) != NULL;
      for (guint i = 0; !is_in_name && i < cause->lines->len; i++)
        if (has_value (line_at (cause->lines, i)->message, value))
          return TRUE;
    }
  return FALSE;
}

gboolean
faults_same (const Fault *first, const Fault *second)
{
  Comparison one = faults_compare (first, second, TIE_UNKNOWN);
  return one.sameness == SAME_FAILURE && faults_compare (second, first, TIE_UNKNOWN).sameness == SAME_FAILURE;
}

guint
texts_common_words (const char *first, const char *second)
{
  g_autoptr (GArray) ours = words_split (first);
  g_autoptr (GArray) theirs = words_split (second);
  guint count = 0;
  for (guint i = 0; i < ours->len; i++)
    {
      const Word *word = word_at (ours, i);
      count += word_substance (word) >= 1 && !words_have (ours, i, word->term)
               && words_have (theirs, theirs->len, word->term);
    }
  return count;
}

gboolean
values_vary (const GArray *values)
{
  guint changes = 0;
  for (guint i = 1; i < values->len; i++)
    changes += g_array_index (values, gint64, i) != g_array_index (values, gint64, i - 1);
  g_autoptr (GArray) distinct = g_array_copy ((GArray *)values);
  keys_sort (distinct);
  return distinct->len >= MIN_VARYING && MAX (distinct->len, changes) >= VARYING_SHARE * values->len;
}
