#include "bot/text/marks.h"

#include "bot/text/alignment.h"
#include "bot/text/assertion.h"
#include "bot/text/normalise.h"
#include "bot/text/shape.h"
#include "bot/text/statement.h"
#include "bot/text/test_name.h"

#include <string.h>

#define MAX_CAPTION_LINES 2

/* A message that repeats its test's parameters says where the fault struck, not what it is. A title has them
 * at its end. */
static void
mark_parameters (GPtrArray *lines, const char *test)
{
  const char *parameters = test_parameters (test) != NULL ? test_parameters (test) : strrchr (test, ' ');
  g_autofree char *normalised = normalise_line_dup (parameters != NULL ? parameters : "", -1);
  g_autoptr (GArray) words = words_split (normalised);
  for (guint i = 0; words->len > 0 && i < lines->len; i++)
    for (guint k = 0; k < line_at (lines, i)->words->len; k++)
      {
        Word *word = word_at (line_at (lines, i)->words, k);
        if (word->role == ROLE_NONE && !word->is_stock && !(word->usage & (USAGE_FILLER | USAGE_FAULT))
            && words_have (words, words->len, word->term))
          word->role = ROLE_PLACE;
      }
}

static gboolean
has_reason_after_first (GPtrArray *lines)
{
  for (guint i = 1; i < lines->len && line_at (lines, i)->kind != LINE_FRAME; i++)
    if (line_can_be_evidence (line_at (lines, i)) && !(line_at (lines, i)->traits & TRAIT_CAUSED_BY))
      return TRUE;
  return FALSE;
}

/* "pays(PayTest) [test/pay.rb:10]:" */
static gboolean
is_name_and_place (const Line *line, const char *test)
{
  const char *place = strrchr (line->message, ' ');
  if (place == NULL || strchr ("[(", place[1]) == NULL || shape_source_line (place + 2) == 0)
    return FALSE;
  g_autofree char *rest = g_strndup (line->message, place - line->message);
  g_autofree char *normalised = normalise_line_dup (rest, -1);
  g_autoptr (GArray) words = words_split (normalised);
  Line *name = line_of_test (test);
  gboolean is_name = words_substance_beside (words, name) < OWN_CAUSE && text_names_test (rest, test);
  line_free (name);
  return is_name;
}

/* It is the test's name and no more, with its class, its place in a file or a label. */
static gboolean
is_heading (const Line *line, const char *test)
{
  if (line_can_be_evidence (line) && is_name_and_place (line, test))
    return TRUE;
  const char *space = strchr (line->message, ' ');
  if (space == NULL)
    return line->kind == LINE_OUTPUT && test_names_equal (line->message, test);
  return line_can_be_evidence (line)
         && (shape_source_line (line->message) > 0 || g_str_has_prefix (line->message, "name: "))
         && test_names_equal (space + 1, test);
}

/* Whatever the runner, it repeats the test's name, gives its reason, and then says where. */
static void
find_unknown_verdict (GPtrArray *lines, const char *test)
{
  /* A report gives the failure's type before its text, which says more. */
  if (lines->len > 1 && strpbrk (line_at (lines, 0)->text, " (") == NULL
      && line_can_be_evidence (line_at (lines, 0)) && !g_str_has_suffix (line_at (lines, 0)->text, ":")
      && line_at (lines, 1)->kind != LINE_FRAME && !(line_at (lines, 0)->traits & TRAIT_CRASH)
      && !tools_is_assertion (line_at (lines, 0)->message) && has_reason_after_first (lines))
    line_discount (line_at (lines, 0));
  for (guint i = 0; i < lines->len; i++)
    {
      Line *line = line_at (lines, i);
      if (line->traits & TRAIT_VERDICT)
        return;
      if (is_heading (line, test))
        line_discount (line);
    }
  guint frame = 0;
  while (frame < lines->len && line_at (lines, frame)->kind != LINE_FRAME)
    frame++;
  guint first = frame;
  while (first > 0
         && (line_can_be_evidence (line_at (lines, first - 1))
             || line_at (lines, first - 1)->traits == TRAIT_TRACE))
    first--;
  while (first < frame && !line_can_be_evidence (line_at (lines, first)))
    first++;
  for (guint i = first; i < frame && !(line_at (lines, first)->traits & TRAIT_LABELLED); i++)
    first = line_at (lines, i)->traits & TRAIT_LABELLED ? i : first;
  if (first < frame && frame < lines->len && frame - first <= MAX_DETAILS
      && !(line_at (lines, frame)->traits & TRAIT_INNERMOST_LAST))
    {
      line_at (lines, first)->kind = LINE_MESSAGE;
      line_at (lines, first)->traits |= TRAIT_VERDICT;
    }
}

/* "org.example.RefusedError:" */
static gboolean
is_qualified_name (const char *message)
{
  const char *dot = strrchr (message, '.');
  return dot != NULL && dot != strchr (message, '.') && g_ascii_isupper (dot[1])
         && strpbrk (message, " (") == NULL && g_str_has_suffix (message, ":");
}

/* Java prints a message of several lines under its exception's name, and some runners leave the name out. */
static void
pass_over_names (GPtrArray *lines)
{
  for (guint i = 0; i + 1 < lines->len; i++)
    {
      Line *line = line_at (lines, i), *next = line_at (lines, i + 1);
      if (!line_can_be_evidence (line) || line->traits & TRAIT_CRASH || !is_qualified_name (line->message)
          || !(line_can_be_evidence (next) || next->kind == LINE_PROSE))
        continue;
      next->kind = LINE_MESSAGE;
      next->traits |= TRAIT_VERDICT | (line->traits & TRAIT_CAUSED_BY);
      line_discount (line);
    }
}

/* Gomega's "Expected" stands before the dump of an error, whose message says what happened. */
static void
pass_over_lone_words (GPtrArray *lines)
{
  for (guint i = 0; i + 1 < lines->len; i++)
    {
      Line *line = line_at (lines, i);
      const Line *next = line_at (lines, i + 1);
      if (line->kind == LINE_MESSAGE && line->words->len == 1 && next->kind == LINE_SCAFFOLD
          && next->traits == (TRAIT_TRACE | TRAIT_INTRODUCES) && next->indent > line->indent)
        line_discount (line);
    }
}

/* What stands indented under a test's message goes on from it. */
static void
mark_indented (GPtrArray *lines)
{
  for (guint head = 0, i = 1; i < lines->len; i++)
    {
      Line *line = line_at (lines, i);
      const Line *above = line_at (lines, head);
      if (above->kind == LINE_MESSAGE && shape_source_line (above->printed) > 0
          && line->indent > above->indent && line_can_be_evidence (line) && !(line->traits & TRAIT_VERDICT))
        line->kind = LINE_DETAIL;
      else
        head = i;
    }
}

/* "Error: ..." is a remark in passing, unless a stack trace follows. */
static void
mark_traced_errors (GPtrArray *lines)
{
  for (guint i = 0; i + 1 < lines->len; i++)
    {
      Line *line = line_at (lines, i);
      const Line *next = line_at (lines, i + 1);
      if (line->kind == LINE_MESSAGE && line->traits & TRAIT_LABELLED && next->kind == LINE_FRAME
          && !(next->traits & TRAIT_INNERMOST_LAST) && g_str_has_prefix (line->message, "Error: "))
        line->traits |= TRAIT_VERDICT;
    }
}

/* An exception whose message is a Python trace only says where another was raised. */
static void
demote_captions (GPtrArray *lines)
{
  for (guint i = 0; i + 1 < lines->len; i++)
    {
      gboolean ends_trace =
          i > 0
          && (line_at (lines, i - 1)->kind == LINE_FRAME || line_at (lines, i - 1)->kind == LINE_SOURCE);
      if (!ends_trace && line_at (lines, i)->traits & TRAIT_VERDICT
          && g_str_has_prefix (line_at (lines, i + 1)->message, "Traceback"))
        line_at (lines, i)->traits &= ~TRAIT_VERDICT;
    }
}

/* All that stands between an exception and its trace is its message. */
static void
mark_continuations (GPtrArray *lines)
{
  for (guint i = 0; i < lines->len; i++)
    {
      if (line_at (lines, i)->kind != LINE_MESSAGE || !(line_at (lines, i)->traits & TRAIT_VERDICT))
        continue;
      guint end = i + 1;
      while (end < lines->len && end - i <= MAX_DETAILS && !(line_at (lines, end)->traits & TRAIT_VERDICT)
             && (line_can_be_evidence (line_at (lines, end)) || line_at (lines, end)->traits == TRAIT_TRACE))
        end++;
      const Line *next = end < lines->len ? line_at (lines, end) : NULL;
      gboolean is_trace =
          next != NULL && !(next->traits & TRAIT_INNERMOST_LAST)
          && (next->kind == LINE_FRAME || (next->kind == LINE_SOURCE && strchr (next->printed, '|') != NULL));
      for (guint k = i + 1; is_trace && k < end; k++)
        if (line_can_be_evidence (line_at (lines, k)))
          line_at (lines, k)->kind = LINE_DETAIL;
    }
}

/* Whatever the runner, a bare "25 == 57" soon after a message shows what that compared. */
static void
mark_bare_comparisons (GPtrArray *lines)
{
  for (guint i = 1; i < lines->len; i++)
    {
      const Line *line = line_at (lines, i);
      if (!line_can_be_evidence (line) || line->kind == LINE_DETAIL || !(line->traits & TRAIT_COMPARES)
          || line->traits & TRAIT_VERDICT || text_substance (line->text) >= OWN_CAUSE)
        continue;
      guint head = i - 1;
      while (head > 0 && i - head < MAX_CAPTION_LINES && g_str_has_suffix (line_at (lines, head)->text, ":")
             && !(line_at (lines, head)->traits & TRAIT_VERDICT))
        head--;
      for (guint k = head + 1; line_can_be_evidence (line_at (lines, head)) && k <= i; k++)
        if (line_can_be_evidence (line_at (lines, k)))
          line_take_as_data (line_at (lines, k), LINE_DETAIL);
    }
}

void
lines_mark_failure (GPtrArray *lines, const char *test)
{
  pass_over_names (lines);
  pass_over_lone_words (lines);
  mark_indented (lines);
  if (test != NULL)
    find_unknown_verdict (lines, test);
  mark_traced_errors (lines);
  demote_captions (lines);
  lines_mark_assertions (lines);
  mark_bare_comparisons (lines);
  mark_continuations (lines);
  if (test != NULL)
    mark_parameters (lines, test);
}
