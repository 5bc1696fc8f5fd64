#include "bot/text/fragment.h"

#include "bot/text/normalise.h"
#include "bot/text/test_name.h"

#include <string.h>

#define MAX_LINES 200
#define SHORT_NUMBER 3 /* digits: such counts and statuses come up in any test */
#define DIGITS_PER_WORD 2.0
#define ROUND_DISCOUNT 0.25 /* of a digit, for each zero at the end */
#define MOST_FOR_NUMBER 2.0
#define EXPECTATIONS "(?i)^(?:[-+]|# *)?\\$?(?:expected|expecting|want|right|which is)\\b|^[-+]"
#define EXPECTATIONS_NEXT "^(?:not )?to "

/* TAP's number sign stays on a line that is pasted without its heading. */
static const char *
bare_message (const Line *line)
{
  return g_str_has_prefix (line->message, "# ") ? line->message + strspn (line->message, "# ")
                                                : line->message;
}

/* Equal for lines that differ only in what no fault decides, such as spaces and folders. */
static char *
letter_of (const Line *line)
{
  GString *text = g_string_new (NULL);
  g_autoptr (GString) values = g_string_new (NULL);
  normalise_message (bare_message (line), text, values);
  return g_string_free (g_string_append (text, values->str), FALSE);
}

static const Line *
find_printed (const GPtrArray *lines, const Line *pasted)
{
  g_autofree char *theirs = NULL;
  for (guint i = 0; i < lines->len; i++)
    if (g_str_has_suffix (line_at (lines, i)->text, pasted->text)
        || g_str_has_suffix (pasted->text, line_at (lines, i)->text))
      {
        g_autofree char *ours = letter_of (line_at (lines, i));
        theirs = theirs != NULL ? theirs : letter_of (pasted);
        if (g_str_equal (ours, theirs))
          return line_at (lines, i);
      }
  return NULL;
}

/* What the long numbers in @text say, as so many words. Round ones say less. */
static double
numbers_substance (const char *text)
{
  double substance = 0;
  while (*(text += strcspn (text, G_CSET_DIGITS)) != '\0')
    {
      guint digits = 0, zeros = 0;
      for (; *text != '\0' && strchr (G_CSET_DIGITS ".:-", *text) != NULL; text++)
        {
          digits += g_ascii_isdigit (*text);
          zeros = *text == '0' ? zeros + 1 : g_ascii_isdigit (*text) ? 0 : zeros;
        }
      substance +=
          CLAMP ((digits - zeros * ROUND_DISCOUNT - SHORT_NUMBER + 1) / DIGITS_PER_WORD, 0, MOST_FOR_NUMBER);
    }
  return substance;
}

static double
substance_of (const GPtrArray *lines, gboolean with_numbers)
{
  g_autoptr (GString) text = g_string_new (NULL);
  double numbers = 0;
  for (guint i = 0; i < lines->len; i++)
    {
      g_string_append_c (g_string_append (text, line_at (lines, i)->text), ' ');
      numbers += with_numbers ? numbers_substance (line_at (lines, i)->message) : 0;
    }
  /* A status code is a word too, and must not count twice. */
  g_autoptr (GArray) words = words_split (g_strdelimit (text->str, G_CSET_DIGITS, ' '));
  return words_substance_beside (words, NULL) + numbers;
}

/* Normalising takes a long number for an id, and leaves it out of the values. */
static gboolean
have_same_digits (const char *first, const char *second)
{
  for (;; first++, second++)
    {
      first += strcspn (first, G_CSET_DIGITS);
      second += strcspn (second, G_CSET_DIGITS);
      if (*first != *second || *first == '\0')
        return *first == *second;
    }
}

/* Out of their place, a diff's lines read like a shell's trace, and TAP's like a comment. */
static gboolean
is_output (const Line *line, const char *test)
{
  if (test != NULL && test_names_equal (line->message, test))
    return FALSE;
  return line_can_be_evidence (line)
         || (line->kind != LINE_SCAFFOLD && strchr ("+#", *line->message) != NULL);
}

static const Line *
find_with_other_values (const Statement *cause, const Line *pasted)
{
  for (guint i = 1; pasted->words->len > 0 && i < cause->lines->len; i++)
    if (g_str_equal (line_at (cause->lines, i)->text, pasted->text))
      return line_at (cause->lines, i);
  return NULL;
}

/* Every fault of one test has that line. */
static gboolean
says_what_was_expected (const Statement *cause, const Line *line)
{
  guint index = 0;
  g_ptr_array_find (cause->lines, line, &index);
  return cause->lines->len > 1
         && (g_regex_match_simple (EXPECTATIONS, line->message, 0, 0)
             || (index > 0
                 && g_regex_match_simple (EXPECTATIONS_NEXT, line_at (cause->lines, index - 1)->message, 0,
                                          0)));
}

/* What the pasted lines are to a failure. The arrays borrow its Lines. */
typedef struct
{
  GPtrArray *printed; /* those that they repeat */
  GPtrArray *shared;  /* those of them that are the cause's */
  guint varied;       /* those of the shared ones that have other values */
  guint foreign;
  gboolean is_literal;
} Overlap;

static void
overlap_add (Overlap *overlap, const Fault *ours, const Line *line, Comparison *comparison)
{
  const Statement *cause = fault_cause (ours);
  const Line *printed = find_printed (cause->lines, line);
  const Line *own = printed != NULL ? printed : find_with_other_values (cause, line);
  gboolean is_data = own != NULL && (own != cause->line || own->traits & TRAIT_COMPARES);
  if (is_data && line->words->len > 0 && !g_ptr_array_find (overlap->shared, own, NULL))
    {
      g_ptr_array_add (overlap->shared, (Line *)own);
      g_ptr_array_add (overlap->printed, (Line *)own);
      overlap->varied += printed == NULL;
      overlap->is_literal &= have_same_digits (own->message, line->message);
      comparison->other_cause |= printed == NULL;
      comparison->ours = own;
      comparison->theirs = line;
      return;
    }

  const Line *around = find_printed (ours->lines, line);
  if (around != NULL && around->is_discounted)
    g_ptr_array_add (overlap->printed, (Line *)around);
  else if (around == NULL && is_output (line, ours->test))
    {
      overlap->foreign++;
      comparison->other_cause |=
          strchr ("+-", *line->message) != NULL || texts_common_words (line->text, cause->text) > 0;
    }
}

Comparison
fault_compare_fragment (const Fault *ours, const GPtrArray *pasted, Tie tie)
{
  const Statement *cause = fault_cause (ours);
  Comparison comparison = { SAME_NOT, tie, .by_causes = TRUE };
  if (cause == NULL || (cause->lines->len == 1 && !cause->compares) || pasted->len > MAX_LINES)
    return comparison;

  g_autoptr (GPtrArray) printed = g_ptr_array_new ();
  g_autoptr (GPtrArray) shared = g_ptr_array_new ();
  Overlap overlap = { printed, shared, .is_literal = TRUE };
  for (guint i = 0; i < pasted->len; i++)
    overlap_add (&overlap, ours, line_at (pasted, i), &comparison);
  comparison.other_cause =
      tie == TIE_TEST && (comparison.other_cause || (shared->len > 0 && overlap.foreign > 0));
  if (comparison.ours == NULL || overlap.foreign > 0)
    return comparison;

  comparison.agreement = substance_of (printed, overlap.is_literal && overlap.varied == 0);
  gboolean is_lone = shared->len == 1 && cause->lines->len > 1;
  if (is_lone && (comparison.agreement < LEAST_WHEN_APART || says_what_was_expected (cause, comparison.ours)))
    return comparison;
  if (overlap.varied > 0)
    comparison.sameness = tie == TIE_TEST ? SAME_BUT_VALUES : SAME_NOT;
  else if (tie == TIE_TEST || comparison.agreement >= LEAST_FOR_PART)
    comparison.sameness = SAME_FAILURE;
  return comparison;
}
