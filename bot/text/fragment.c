#include "bot/text/fragment.h"

#include "bot/text/normalise.h"

#include <string.h>

#define MIN_LINES 2 /* one may be only what was expected */
#define MAX_LINES 200

static char *
values_of (const Line *line)
{
  g_autoptr (GString) text = g_string_new (NULL);
  GString *values = g_string_new (NULL);
  normalise_message (line->message, text, values);
  return g_string_free (values, FALSE);
}

static const Line *
find_printed (const GPtrArray *lines, const Line *pasted)
{
  for (guint i = 0; i < lines->len; i++)
    if (g_str_equal (line_at (lines, i)->text, pasted->text))
      {
        g_autofree char *ours = values_of (line_at (lines, i));
        g_autofree char *theirs = values_of (pasted);
        if (g_str_equal (ours, theirs))
          return line_at (lines, i);
      }
  return NULL;
}

Comparison
fault_compare_fragment (const Fault *ours, const GPtrArray *pasted)
{
  const Statement *cause = fault_cause (ours);
  Comparison comparison = { SAME_NOT, TIE_TEST };
  if (cause == NULL || cause->lines->len < MIN_LINES || pasted->len > MAX_LINES)
    return comparison;

  guint in_cause = 0, foreign = 0;
  for (guint i = 0; i < pasted->len; i++)
    {
      const Line *line = line_at (pasted, i), *own = find_printed (cause->lines, line);
      if (own != NULL && own != cause->line && line->words->len > 0)
        {
          in_cause++;
          comparison.agreement += text_substance (line->text);
          comparison.ours = own;
          comparison.theirs = line;
        }
      else if (line_can_be_evidence (line) && find_printed (ours->lines, line) == NULL)
        {
          foreign++;
          comparison.other_cause |=
              strchr ("+-", *line->message) != NULL || texts_common_words (line->text, cause->text) > 0;
        }
    }
  comparison.other_cause |= in_cause > 0 && foreign > 0;
  if (in_cause >= MIN_LINES && foreign == 0)
    comparison.sameness = SAME_FAILURE;
  comparison.by_causes = TRUE;
  return comparison;
}
