#include "bot/text/statement.h"

#include "bot/text/assertion.h"
#include "bot/text/marks.h"

#include <string.h>

#define MAX_STATEMENT_BYTES 3000
#define VALUE_SUBSTANCE 0.5
#define MAX_VALUES_SUBSTANCE 2.0

double
words_substance_beside (const GArray *words, const Line *test)
{
  double substance = 0;
  for (guint i = 0; i < words->len; i++)
    {
      const Word *word = word_at (words, i);
      if (!words_have (words, i, word->term)
          && (test == NULL || !words_have (test->words, test->words->len, word->term)))
        substance += word_substance (word);
    }
  return substance;
}

gboolean
line_only_gives_up (const Line *line)
{
  return line->traits & TRAIT_GIVES_UP && line->traits & TRAIT_MINOR;
}

void
statement_free (gpointer data)
{
  Statement *statement = data;
  g_ptr_array_unref (statement->lines);
  g_free (statement->text);
  g_array_unref (statement->words);
  g_free (statement->values);
  g_free (statement);
}

double
values_substance (const char *values)
{
  double substance = 0;
  for (; *values != '\0'; values++)
    substance += *values == ' ' ? VALUE_SUBSTANCE : 0;
  return MIN (substance, MAX_VALUES_SUBSTANCE);
}

guint
statement_end (GPtrArray *lines, guint index)
{
  guint end = index + 1,
        most = line_at (lines, index)->traits & TRAIT_ASSERTS ? MAX_COMPARED_LINES : MAX_DETAILS;
  while (end < lines->len && end - index <= most
         && (line_at (lines, end)->kind == LINE_DETAIL
             || (line_at (lines, end)->kind == LINE_SCAFFOLD && line_at (lines, end)->traits == TRAIT_TRACE)))
    end++;
  return end;
}

/* "got: 225" */
static gboolean
is_labelled_value (const Line *line)
{
  return line->kind == LINE_DETAIL && line->words->len > 0
         && line->text[word_at (line->words, 0)->length] == ':';
}

/* Such a message needs no diff of them, which people often leave out. One that echoes a check, as in
 * "REQUIRE( toll () == 57 )", has only the expected one, and "25 == 57" follows. */
static gboolean
has_its_values (GPtrArray *lines, guint index, guint end)
{
  const Line *head = line_at (lines, index);
  if (!(head->traits & TRAIT_COMPARES) || *head->values == '\0' || g_str_has_suffix (head->text, ":")
      || g_str_has_suffix (head->text, " )") || assertion_is_elided (head))
    return FALSE;
  for (guint i = index + 1; i < end; i++)
    if (line_at (lines, i)->traits & TRAIT_COMPARES && line_at (lines, i)->words->len == 0)
      return FALSE;
  return TRUE;
}

/* The index after the details that belong in the statement's text. */
static guint
compared_end (GPtrArray *lines, guint index)
{
  guint all = statement_end (lines, index), end = index + 1;
  if (!has_its_values (lines, index, all))
    return all;
  while (end < all && is_labelled_value (line_at (lines, end)))
    end++;
  return end;
}

Statement *
statement_new (GPtrArray *lines, guint index, const Line *test)
{
  const Line *head = line_at (lines, index);
  GString *text = g_string_new (head->text), *values = g_string_new (head->values);
  gboolean compares = (head->traits & (TRAIT_COMPARES | TRAIT_ASSERTS)) != 0;
  GPtrArray *parts = g_ptr_array_new ();
  g_ptr_array_add (parts, (Line *)head);
  guint end = compared_end (lines, index);
  for (guint i = index + 1; i < end && text->len < MAX_STATEMENT_BYTES; i++)
    {
      const Line *detail = line_at (lines, i);
      /* Whether a lone bracket is a detail depends on the lines around it. */
      if (detail->kind != LINE_DETAIL || (detail->words->len == 0 && strchr (detail->text, '<') == NULL))
        continue;
      g_ptr_array_add (parts, (Line *)detail);
      g_string_append (g_string_append_c (text, ' '), detail->text);
      compares |= (detail->traits & TRAIT_COMPARES) != 0;
      g_string_append (values, detail->values != NULL ? detail->values : "");
    }
  g_string_truncate (values, compares ? values->len : 0);

  Statement *statement = g_new0 (Statement, 1);
  statement->line = head;
  statement->lines = parts;
  statement->role = STATEMENT_OTHER;
  statement->compares = compares;
  statement->text = g_string_free (text, FALSE);
  statement->expects_error = parts->len > 1 && tools_expects_error (statement->text);
  statement->values = g_string_free (values, FALSE);
  statement->words = parts->len > 1 ? words_split (statement->text) : g_array_ref (head->words);
  statement->substance = line_only_gives_up (head) ? 0
                                                   : words_substance_beside (statement->words, test)
                                                         + values_substance (statement->values);
  for (guint i = 0; i < statement->words->len; i++)
    {
      const Word *word = word_at (statement->words, i);
      if (!(word->usage & USAGE_FILLER))
        statement->sketch[word->term / 64 % 2] |= G_GUINT64_CONSTANT (1) << word->term % 64;
    }
  return statement;
}

LineHash
statement_digest (LineHash digest, const Statement *statement)
{
  const char *text = statement->text, *colon = strstr (text, ": ");
  gboolean is_named = colon != NULL && memchr (text, ' ', colon - text) == NULL;
  return digest_pair (digest_pair (digest, digest_line (is_named ? colon + strlen (": ") : text)),
                      digest_line (statement->values));
}
