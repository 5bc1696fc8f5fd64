#include "bot/text/fragment.h"

#include "bot/text/normalise.h"
#include "bot/text/test_name.h"

#include <string.h>

#define MIN_LINES 2 /* one may be only what was expected */
#define MAX_LINES 200
#define SHORT_NUMBER 3 /* digits: such counts and statuses come up in any test */
#define DIGITS_PER_WORD 2.0
#define MOST_FOR_NUMBER 2.0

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
      substance += CLAMP ((digits - zeros / 2.0 - SHORT_NUMBER + 1) / DIGITS_PER_WORD, 0, MOST_FOR_NUMBER);
    }
  return substance;
}

static double
substance_of (const GPtrArray *lines)
{
  g_autoptr (GString) text = g_string_new (NULL);
  double numbers = 0;
  for (guint i = 0; i < lines->len; i++)
    {
      g_string_append_c (g_string_append (text, line_at (lines, i)->text), ' ');
      numbers += numbers_substance (line_at (lines, i)->message);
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

/* What the pasted lines are to a failure. */
typedef struct
{
  GPtrArray *shared; /* the cause's lines that they repeat, borrowed */
  guint varied;      /* those of the shared ones that have other values */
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
      overlap->varied += printed == NULL;
      overlap->is_literal &= have_same_digits (own->message, line->message);
      comparison->other_cause |= printed == NULL;
      comparison->ours = own;
      comparison->theirs = line;
    }
  else if (is_output (line, ours->test) && find_printed (ours->lines, line) == NULL)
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
  if (cause == NULL || (cause->lines->len < MIN_LINES && !cause->compares) || pasted->len > MAX_LINES)
    return comparison;

  g_autoptr (GPtrArray) shared = g_ptr_array_new ();
  Overlap overlap = { shared, .is_literal = TRUE };
  for (guint i = 0; i < pasted->len; i++)
    overlap_add (&overlap, ours, line_at (pasted, i), &comparison);
  comparison.other_cause =
      tie == TIE_TEST && (comparison.other_cause || (shared->len > 0 && overlap.foreign > 0));
  if (shared->len < MIN (MIN_LINES, cause->lines->len) || overlap.foreign > 0)
    return comparison;

  comparison.agreement = substance_of (shared);
  if (tie == TIE_TEST)
    comparison.sameness = overlap.varied > 0 ? SAME_BUT_VALUES : SAME_FAILURE;
  else if (overlap.is_literal && overlap.varied == 0 && comparison.agreement >= LEAST_FOR_PART)
    comparison.sameness = SAME_FAILURE;
  return comparison;
}
