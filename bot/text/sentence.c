#include "bot/text/sentence.h"

#include "bot/text/alignment.h"

#include <string.h>

/* A number of three digits or more, or a word in quotes. */
#define PARTICULAR_VALUES "\\d[\\d.]+\\d|(?<=[\"'`])[^\\s\"'`]{4,}(?=[\"'`])"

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
