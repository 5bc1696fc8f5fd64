#include "bot/text/agreement.h"

#include "bot/text/alignment.h"
#include "bot/text/assertion.h"
#include "bot/text/keys.h"

#include <string.h>

#define LEAST_FOR_ENDING 3.0 /* they come by other ways to one cause */
#define LONG_MESSAGE 8.0     /* in a longer one, another word is mostly a detail of where it struck */
#define SLACK_SHARE 0.2
#define OWN_STATE 0.5
#define SAME_ITEMS 0.7
#define TEMPLATE_SHARE 0.7

static gboolean
has_details (const Statement *statement)
{
  return statement->words != statement->line->words;
}

gboolean
statements_have (const Statement *first, const Statement *second, LineTrait trait)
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

gboolean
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
  gboolean has_theirs = assertion_stands_in (theirs->lines, ours->text);
  if (!has_details (ours) || !has_details (theirs))
    return has_theirs || assertion_stands_in (ours->lines, theirs->text);
  return has_theirs && (!theirs->is_whole || assertion_stands_in (ours->lines, theirs->text));
}

static const char *
text_to_compare (const Statement *statement, const Statement *other)
{
  return needs_details (statement, other) ? statement->text : statement->line->text;
}

static gboolean
have_other_values (const Statement *ours, const Statement *theirs, gboolean same_data)
{
  if (*ours->values != '\0' && *theirs->values != '\0' && !values_agree (ours->values, theirs->values))
    return TRUE;
  if (statements_have (ours, theirs, TRAIT_ASSERTS))
    return !same_data;
  if (ours->expects_error != theirs->expects_error)
    return TRUE;
  /* Words agree in any letter case, but the key 'no' is not 'NO'. */
  return strpbrk (ours->text, "'\"") != NULL && g_ascii_strcasecmp (ours->text, theirs->text) == 0
         && !g_str_equal (ours->text, theirs->text);
}

/* least_agreement (), where the kind of the statements does not settle it. */
static double
agreement_needed (const Statement *ours, const Statement *theirs, const Alignment *alignment,
                  gboolean same_data)
{
  /* What a compiler quotes is code, in which every word counts. */
  if (statements_have (ours, theirs, TRAIT_BUILD) && strchr (ours->text, '\'') != NULL
      && alignment->ours.inside + alignment->theirs.inside > 0)
    return G_MAXDOUBLE;
  if (g_str_equal (text_to_compare (ours, theirs), text_to_compare (theirs, ours)) || same_data
      || lists_same_counts (ours->line, theirs->line))
    return 0;
  return least_agreement (alignment);
}

static gboolean
share_a_detail (const Statement *ours, const Statement *theirs)
{
  for (guint i = 1; i < ours->lines->len; i++)
    for (guint k = 1; k < theirs->lines->len; k++)
      if (texts_fit_one_template (line_at (ours->lines, i)->text, line_at (theirs->lines, k)->text))
        return TRUE;
  return !has_details (ours) || !has_details (theirs);
}

/* Of one test. What an assertion got may come in any order and length, but it expects the same. */
static gboolean
are_one_check (const Statement *ours, const Statement *theirs)
{
  return texts_fit_one_template (text_to_compare (ours, theirs), text_to_compare (theirs, ours))
         || (statements_have (ours, theirs, TRAIT_ASSERTS)
             && texts_fit_one_template (ours->line->text, theirs->line->text)
             && (ours->line->traits & TRAIT_COMPARES || share_a_detail (ours, theirs)));
}

Comparison
statements_compare (const Statement *ours, const Statement *theirs, Tie tie, double least)
{
  Alignment alignment = alignment_of (needs_details (ours, theirs) ? ours->words : ours->line->words,
                                      needs_details (theirs, ours) ? theirs->words : theirs->line->words);
  gboolean same_data = statements_have (ours, theirs, TRAIT_ASSERTS) && assert_same_data (ours, theirs);
  gboolean other_values = have_other_values (ours, theirs, same_data)
                          || (alignment.cause < LONG_MESSAGE && alignment_swaps_word (&alignment));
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

  gboolean fits = comparison.agreement >= MAX (least, agreement_needed (ours, theirs, &alignment, same_data))
                  && (!comparison.other_place || (!compares && alignment.cause >= LEAST_FOR_OTHER_PLACE));
  if (fits && !other_values)
    comparison.sameness = SAME_FAILURE;
  else if ((fits && tie != TIE_APART)
           || (tie == TIE_TEST && alignment.ours.identities == 0 && are_one_check (ours, theirs)))
    comparison.sameness = SAME_BUT_VALUES;
  return comparison;
}
