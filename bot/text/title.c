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

  const char *error = *headline == '"' ? strstr (headline, "\" err=") : NULL;
  const char *message = error != NULL                         ? error + strlen ("\" err=")
                        : g_str_has_prefix (headline, "msg=") ? headline + strlen ("msg=")
                                                              : NULL;
  if (message == NULL)
    return g_strdup (headline);
  gboolean is_quoted = *message == '"' && strlen (message) > 1 && g_str_has_suffix (message, "\"");
  return is_quoted ? g_strndup (message + 1, strlen (message) - 2) : g_strdup (message);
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

/* A long message is a chain of clauses that ends in the cause, so it loses its first ones. What stands in
 * parentheses, or in a further sentence, is a remark. */
static const char *
last_clauses (const char *message)
{
  const char *start = message;
  int depth = 0;
  for (const char *c = message; *c != '\0' && !g_str_has_prefix (c, ". "); c++)
    {
      depth += (*c == '(') - (*c == ')');
      if (depth > 0 || !g_str_has_prefix (c, ": "))
        continue;
      if (g_utf8_strlen (start, -1) <= TITLE_LENGTH)
        break;
      start = can_stand_alone (c + strlen (": ")) ? c + strlen (": ") : start;
    }
  return start;
}

/* Ends after a whole word, if it has several. */
static char *
shorten_end (const char *text, glong length)
{
  g_autofree char *cut = text_shorten (text, length);
  const char *space = strrchr (cut, ' ');
  if (space == NULL || g_utf8_strlen (text, -1) <= length)
    return g_steal_pointer (&cut);
  return g_strdup_printf ("%.*s " ELLIPSIS, (int)(space - cut), cut);
}

/* What was tried comes first and what went wrong last, so the middle goes. After the first sentence, the end
 * does. */
static char *
shorten_middle (const char *text)
{
  glong length = g_utf8_strlen (text, -1);
  gboolean keeps_end = length > TITLE_LENGTH && strstr (text, ". ") == NULL;
  const char *end =
      keeps_end ? strchr (g_utf8_offset_to_pointer (text, length - TITLE_LENGTH / 2), ' ') : NULL;
  if (end == NULL)
    return shorten_end (text, TITLE_LENGTH);
  g_autofree char *start = shorten_end (text, TITLE_LENGTH - g_utf8_strlen (end, -1));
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
  for (guint i = 0; i < cause->lines->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? " " : "", line_at (cause->lines, i)->message);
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
  g_autofree char *joined = g_strjoinv (" ", tokens);
  GString *text = g_string_new (joined);
  while (g_string_replace (text, ELLIPSIS " " ELLIPSIS, ELLIPSIS, 0) > 0)
    continue;
  return g_string_free (text, FALSE);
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
  return shorten_end (title, TITLE_LENGTH);
}
