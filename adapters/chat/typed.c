#include "adapters/chat/typed.h"
#include "bot/util/error.h"

#define FENCE "```"

static const struct
{
  const char *delivered, *typed;
} rewrites[] = {
  { "\u201c", "\"" }, { "\u201d", "\"" }, { "\u201e", "\"" }, { "\u00ab", "\"" },   { "\u00bb", "\"" },
  { "\u2018", "'" },  { "\u2019", "'" },  { "\u2014", "--" }, { " \u2013", " --" }, { "\u2026", "..." },
  { "\u00a0", " " },  { "\u202f", " " },  { "\u200b", "" },   { "\ufeff", "" },
};

/* A label that only repeats its address was typed, and the client made the link. Of any other link, the
 * address is what a command can use. */
static void
append_link (GString *typed, const char *inside)
{
  g_auto (GStrv) parts = g_strsplit (inside, "|", 2);
  const char *address = parts[0], *label = parts[1];
  if (label != NULL && strchr ("@#", *address) != NULL)
    g_string_append_printf (typed, "%c%s", *address, label);
  else
    g_string_append (typed,
                     label != NULL && *label != '\0' && g_str_has_suffix (address, label) ? label : address);
}

static gboolean
starts_link (const char *text)
{
  static const char *const starts[] = { "<http://", "<https://", "<mailto:", "<@U", "<@W", "<#C" };
  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (strncmp (text, starts[i], strlen (starts[i])) == 0)
      return TRUE;
  return FALSE;
}

static GString *
unwrap_links (const char *text)
{
  GString *typed = g_string_new (NULL);
  for (const char *at = text; *at != '\0'; at++)
    {
      gsize length = *at == '<' && starts_link (at) ? strcspn (at + 1, "<>\n") : 0;
      if (length == 0 || at[1 + length] != '>')
        {
          g_string_append_c (typed, *at);
          continue;
        }
      g_autofree char *inside = g_strndup (at + 1, length);
      append_link (typed, inside);
      at += 1 + length;
    }
  return typed;
}

char *
typed_restore (const char *delivered, gboolean has_entities)
{
  g_autofree char *valid = g_utf8_make_valid (delivered, -1);
  GString *typed = unwrap_links (valid);
  for (gsize i = 0; i < G_N_ELEMENTS (rewrites); i++)
    g_string_replace (typed, rewrites[i].delivered, rewrites[i].typed, 0);
  if (has_entities)
    {
      g_string_replace (typed, "&lt;", "<", 0);
      g_string_replace (typed, "&gt;", ">", 0);
      g_string_replace (typed, "&amp;", "&", 0);
    }
  return g_string_free (typed, FALSE);
}

static const char *
quote_at (const char *text)
{
  static const char *const quotes[] = { FENCE, "`", "\"", "'" };
  for (gsize i = 0; i < G_N_ELEMENTS (quotes); i++)
    if (strncmp (text, quotes[i], strlen (quotes[i])) == 0)
      return quotes[i];
  return NULL;
}

/* Pasted log lines have quotes of their own. So a quote closes only at the end of a word, and for preference
 * where those inside it pair up. */
static const char *
find_closing (const char *text, const char *quote)
{
  const char *unpaired = NULL;
  gsize length = strlen (quote);
  guint inner = 0;
  for (const char *at = strstr (text, quote); at != NULL; at = strstr (at + length, quote), inner++)
    {
      if (at[length] != '\0' && strchr (TYPED_SPACES, at[length]) == NULL)
        continue;
      if (inner % 2 == 0)
        return at;
      if (unpaired == NULL)
        unpaired = at;
    }
  return unpaired;
}

/* The length of "--option=" at the start of @word, or 0. */
static gsize
option_prefix_length (const char *word)
{
  gsize length = strcspn (word, "=" TYPED_SPACES);
  return strncmp (word, "--", 2) == 0 && word[length] == '=' ? length + 1 : 0;
}

static char *
take_word (const char **cursor, GError **error)
{
  const char *word = *cursor;
  gsize prefix = option_prefix_length (word);
  const char *quote = quote_at (word + prefix);
  if (quote == NULL)
    {
      *cursor += strcspn (word, TYPED_SPACES);
      return g_strndup (word, *cursor - word);
    }

  const char *start = word + prefix + strlen (quote);
  const char *end = find_closing (start, quote);
  if (end == NULL)
    return fail_null_with (error, ERROR_USAGE, "a %s opens and does not close", quote);
  *cursor = end + strlen (quote);
  g_autofree char *quoted = g_strndup (start, end - start);
  return g_strdup_printf ("%.*s%s", (int)prefix, word,
                          g_str_equal (quote, FENCE) ? g_strstrip (quoted) : quoted);
}

char *
typed_take_word (const char **cursor, GError **error)
{
  char *word = take_word (cursor, error);
  *cursor += strspn (*cursor, TYPED_SPACES);
  return word;
}

char *
typed_unfence (const char *typed)
{
  g_autofree char *text = g_strstrip (g_strdup (typed));
  gsize ticks = strspn (text, "`"), length = strlen (text);
  if (length < 2 * ticks || strspn (text + length - ticks, "`") != ticks)
    return g_steal_pointer (&text);
  return g_strstrip (g_strndup (text + ticks, length - 2 * ticks));
}
