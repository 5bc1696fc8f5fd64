#include "bot/text/assertion.h"

#include <string.h>

/* "12 | expect(total)" */
static gboolean
is_listing (const Line *line)
{
  return line->kind == LINE_SOURCE && line->message[strspn (line->message, "> 0123456789")] == '|';
}

/* Data can look like anything: a fault, a sentence or source code. */
static gboolean
may_be_data (const Line *line, const Line *head)
{
  if (line->kind == LINE_TEST || line->kind == LINE_FRAME || is_listing (line)
      || line->traits & (TRAIT_CAUSED_BY | TRAIT_WRAPPED_IN | TRAIT_ENDS))
    return FALSE;
  if (line->kind == LINE_SOURCE && line->traits & (TRAIT_INTRODUCES | TRAIT_SOURCE_UNTIL))
    return FALSE;
  if (line->kind == LINE_SCAFFOLD)
    return (line->traits & ~TRAIT_INTRODUCES) == TRAIT_TRACE || line->words->len == 0;
  return line->kind != LINE_MESSAGE || !(line->traits & TRAIT_VERDICT) || line->indent > head->indent;
}

static gboolean
starts_trace (GPtrArray *lines, guint index)
{
  const Line *line = index < lines->len ? line_at (lines, index) : NULL;
  return line != NULL && !(line->traits & TRAIT_INNERMOST_LAST)
         && (line->kind == LINE_FRAME || is_listing (line));
}

/* Without a trace after it, the data ends where a person goes on writing. */
static guint
data_end (GPtrArray *lines, guint head)
{
  guint end = head + 1, unspoken = head + 1;
  while (end < lines->len && end - head <= MAX_COMPARED_LINES
         && may_be_data (line_at (lines, end), line_at (lines, head)))
    end++;
  while (unspoken < end && line_at (lines, unspoken)->kind != LINE_PROSE)
    unspoken++;
  return starts_trace (lines, end) ? end : unspoken;
}

static gboolean
is_diff_mark (const Line *line)
{
  return (*line->message == '+' || *line->message == '-' || g_str_has_prefix (line->message, "@@"))
         && !g_str_has_prefix (line->message, "----") && !g_str_has_prefix (line->message, "->");
}

/* A line of bare numbers has no word, but it is no tool's rule either. */
static gboolean
is_tools_own (const Line *line)
{
  return line->kind == LINE_SCAFFOLD
         && (line->words->len > 0 || *line->text == '@' || strstr (line->text, "<n>") == NULL);
}

static void
mark_diff (GPtrArray *lines, guint first, guint end)
{
  for (guint i = first; i < end; i++)
    {
      Line *line = line_at (lines, i);
      if (!is_tools_own (line) && is_diff_mark (line))
        line_take_as_data (line, LINE_DETAIL);
      else
        line_discount (line);
    }
}

/* Gives the index after the data of the assertion at @head. */
static guint
mark_data (GPtrArray *lines, guint head)
{
  guint end = data_end (lines, head), diff = head + 1;
  while (diff < end && !is_diff_mark (line_at (lines, diff)))
    diff++;
  /* Dashes alone are a list's. */
  gboolean is_diff = FALSE;
  for (guint i = diff; i < end; i++)
    is_diff |= is_diff_mark (line_at (lines, i))
               && (*line_at (lines, i)->message != '-' || is_tools_own (line_at (lines, i)));
  diff = is_diff ? diff : end;
  mark_diff (lines, diff, end);

  gboolean is_bounded = diff < end || starts_trace (lines, end);
  for (guint i = head + 1; i < diff; i++)
    {
      Line *line = line_at (lines, i);
      if (is_tools_own (line))
        line->traits &= ~TRAIT_INTRODUCES;
      else if ((line->kind == LINE_DETAIL || is_bounded || line->indent > line_at (lines, head)->indent))
        line_take_as_data (line, LINE_DETAIL);
    }
  return end;
}

/* A test's own words may come first, and what it expected under them. */
static gboolean
is_assertion (GPtrArray *lines, guint index)
{
  const Line *line = line_at (lines, index),
             *next = index + 1 < lines->len ? line_at (lines, index + 1) : NULL;
  return line->kind == LINE_MESSAGE
         && (tools_is_assertion (line->message)
             || (next != NULL && line_can_be_evidence (next) && !(next->traits & TRAIT_VERDICT)
                 && tools_is_assertion (next->message)));
}

/* Some runners give a diff and no word about it. */
static gboolean
is_lone_diff (GPtrArray *lines, guint index)
{
  if (index + 1 == lines->len || !g_str_has_prefix (line_at (lines, index)->message, "--- ")
      || !g_str_has_prefix (line_at (lines, index + 1)->message, "+++ "))
    return FALSE;
  for (guint i = 0; i < index; i++)
    if (line_at (lines, i)->kind == LINE_MESSAGE)
      return FALSE;
  return is_tools_own (line_at (lines, index));
}

void
lines_mark_assertions (GPtrArray *lines)
{
  for (guint i = 0; i < lines->len;)
    {
      Line *line = line_at (lines, i);
      if (is_lone_diff (lines, i))
        line->traits = TRAIT_VERDICT;
      else if (!is_assertion (lines, i))
        {
          i++;
          continue;
        }
      line->traits |= TRAIT_ASSERTS;
      line_take_as_data (line, LINE_MESSAGE);
      i = mark_data (lines, i);
    }
}

gboolean
assertion_is_elided (const Line *head)
{
  return strstr (head->text, "…") != NULL || strstr (head->text, "...") != NULL
         || strstr (head->text, " chars]") != NULL;
}

/* Reports differ in whether they give it. */
static const char *
without_exception (const char *text)
{
  const char *colon = strstr (text, ": ");
  gboolean is_exception = colon != NULL && g_strstr_len (text, colon - text, "ssertion") != NULL;
  is_exception |=
      colon != NULL && memchr (text, ' ', colon - text) == NULL && memchr (text, '.', colon - text) != NULL;
  return is_exception ? colon + strlen (": ") : text;
}

/* They differ between machines, and temporary ones between runs. */
static char *
without_folders (const char *text)
{
  static GRegex *folders;
  if (g_once_init_enter (&folders))
    g_once_init_leave (
        &folders,
        g_regex_new ("(?:<path>|/(?:tmp|var|home|Users|usr|opt))(?:/[\\w.<>-]+)*/(?=[\\w.<])", 0, 0, NULL));
  return g_regex_replace_literal (folders, text, -1, 0, "", 0, NULL);
}

gboolean
assertion_stands_in (const GPtrArray *quoted, const char *text)
{
  g_autofree char *whole = without_folders (text);
  const char *rest = whole;
  for (guint i = 0; i < quoted->len; i++)
    {
      const char *line = line_at (quoted, i)->text;
      g_autofree char *part = without_folders (i == 0 ? without_exception (line) : line);
      /* A summary cuts the line short. */
      if (g_str_has_suffix (part, "...") || g_str_has_suffix (part, "…"))
        part[strlen (part) - strlen ("...")] = '\0';
      if ((rest = strstr (rest, part)) == NULL)
        return FALSE;
      rest += strlen (part);
    }
  return TRUE;
}
