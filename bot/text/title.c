#include "bot/text/title.h"

#include "bot/text/normalise.h"
#include "bot/util/json.h"
#include "bot/util/text.h"

#include <string.h>

#define MAX_WORD_LENGTH 48
#define MAX_QUALIFIED_NAME 32
#define MIN_ENDING 30
#define MIN_ENDING_SUBSTANCE 2.5

#define ELLIPSIS "…"

static const char *const placeholders[] = { "<id>",   "<n>",       "<time>", "<duration>", "<ip>",
                                            "<node>", "<version>", "<path>", NULL };

/* Of a structured log line, its message. */
static char *
message_of (const char *headline)
{
  static const char *const keys[] = { "error", "msg", "message" };
  g_autoptr (json_object) fields = *headline == '{' ? json_parse (headline, -1, NULL) : NULL;
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if (json_get_string (fields, keys[i]) != NULL)
      return text_one_line (json_get_string (fields, keys[i]));
  return g_strdup (headline);
}

/* A URL or an image's name would take all the room. */
static char *
shorten_words (const char *text)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  for (guint i = 0; words[i] != NULL; i++)
    {
      g_autofree char *word = words[i];
      words[i] = text_shorten (word, MAX_WORD_LENGTH);
    }
  return g_strjoinv (" ", words);
}

static gboolean
can_stand_alone (const char *ending)
{
  g_autoptr (GArray) words = words_split (ending);
  return g_ascii_isalpha (*ending) && strlen (ending) >= MIN_ENDING
         && text_substance (ending) >= MIN_ENDING_SUBSTANCE && words_report_fault (ending, words);
}

/* A long message is a chain of clauses that ends in the cause, so it loses its first ones. */
static const char *
last_clauses (const char *message)
{
  const char *start = message;
  for (const char *colon = message;
       g_utf8_strlen (start, -1) > TITLE_LENGTH && (colon = strstr (colon, ": ")) != NULL;)
    {
      colon += strlen (": ");
      start = can_stand_alone (colon) ? colon : start;
    }
  return start;
}

/* What was tried comes first and what went wrong last, so the middle goes. */
static char *
shorten_middle (const char *text)
{
  glong length = g_utf8_strlen (text, -1);
  const char *end =
      length > TITLE_LENGTH ? strchr (g_utf8_offset_to_pointer (text, length - TITLE_LENGTH / 2), ' ') : NULL;
  if (end == NULL)
    return text_shorten (text, TITLE_LENGTH);
  g_autofree char *start = text_shorten (text, TITLE_LENGTH - g_utf8_strlen (end, -1));
  return g_strconcat (start, end, NULL);
}

static const char *
without_tags (const char *test)
{
  const char *rest = test;
  for (const char *end; *rest == '[' && (end = strchr (rest, ']')) != NULL;)
    rest = end + 1 + strspn (end + 1, " ");
  /* A module and a class would take the cause's room. */
  const char *dot = strpbrk (rest, " [(/") == NULL ? strrchr (rest, '.') : NULL;
  if (dot != NULL && strlen (rest) > MAX_QUALIFIED_NAME)
    rest = dot + 1;
  return *rest != '\0' ? rest : test;
}

/* The cause with its details, as printed. */
static char *
printed_cause (const Fault *fault)
{
  const Statement *cause = fault_cause (fault);
  GString *text = g_string_new (NULL);
  guint first = 0;
  g_ptr_array_find (fault->lines, cause->line, &first);
  for (guint i = first; i < MIN (first + cause->n_lines, fault->lines->len); i++)
    if (i == first || line_at (fault->lines, i)->kind == LINE_DETAIL)
      g_string_append_printf (text, "%s%s", i > first ? " " : "", line_at (fault->lines, i)->message);
  g_autofree char *joined = g_string_free (text, FALSE);
  return text_one_line (joined);
}

/* @printed with an ellipsis for each token that differs in @other, or that is generated and so soon will. */
static char *
blank_variables (const char *printed, const char *other)
{
  g_auto (GStrv) tokens = g_strsplit (printed, " ", -1);
  g_auto (GStrv) others = g_strsplit (other, " ", -1);
  gboolean is_aligned = g_strv_length (tokens) == g_strv_length (others);
  for (guint i = 0; tokens[i] != NULL; i++)
    {
      g_autoptr (GString) token = g_string_new (NULL);
      normalise_message (tokens[i], token, NULL);
      gboolean varies = is_aligned ? !g_str_equal (tokens[i], others[i])
                                   : !g_strv_contains ((const char *const *)others, tokens[i]);
      if (!varies && strstr (token->str, "<id>") == NULL && strstr (token->str, "<path>") == NULL)
        continue;
      if (g_str_equal (token->str, tokens[i]))
        g_string_assign (token, ELLIPSIS);
      for (const char *const *name = placeholders; *name != NULL; name++)
        g_string_replace (token, *name, ELLIPSIS, 0);
      g_free (tokens[i]);
      tokens[i] = g_strdup (token->str);
    }
  return g_strjoinv (" ", tokens);
}

static char *
cause_in_words (const Fault *fault, const Fault *other)
{
  g_autofree char *printed = printed_cause (fault);
  g_autofree char *again = printed_cause (other != NULL && fault_cause (other) != NULL ? other : fault);
  g_autofree char *constant = blank_variables (printed, again);
  g_autofree char *message = message_of (constant);
  return strlen (message) > TITLE_LENGTH ? shorten_words (message) : g_steal_pointer (&message);
}

char *
title_of_fault (const Fault *fault, const Fault *other)
{
  g_autofree char *cause = fault_cause (fault) != NULL ? cause_in_words (fault, other) : NULL;
  g_autofree char *where = NULL;
  if (fault_is_crash (fault))
    where = g_strdup (fault->frames[0].function != NULL ? fault->frames[0].function : fault->frames[0].file);
  else if (fault->test != NULL && (fault_is_generic (fault) || *fault_cause (fault)->values != '\0'))
    where = text_one_line (without_tags (fault->test));

  if (cause == NULL)
    return text_shorten (where != NULL ? where : "", TITLE_LENGTH);
  if (where == NULL)
    return shorten_middle (last_clauses (cause));
  g_autofree char *short_where = text_shorten (where, TITLE_LENGTH / 2);
  g_autofree char *title = g_strconcat (short_where, ": ", cause, NULL);
  return text_shorten (title, TITLE_LENGTH);
}
