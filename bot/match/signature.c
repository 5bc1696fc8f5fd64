#include "bot/match/signature.h"

#include "bot/match/line_kind.h"
#include "bot/match/unwrap.h"
#include "bot/read/mask.h"

#include <string.h>

#define MIN_SPAN_SPACES 2 /* a quoted span of fewer words is a name, not output */

typedef struct
{
  GPtrArray *signatures;
  int comment;
} Extraction;

void
signature_free (Signature *signature)
{
  g_free (signature->text);
  g_free (signature->quote);
  g_free (signature->jobs);
  g_free (signature);
}

const char *
signature_kind_name (SignatureKind kind)
{
  static const char *const names[] = { "message", "output", "frame", "test", "search", "prose" };
  return names[kind];
}

Signature *
signature_new (SignatureKind kind, const char *text, const char *quote, int comment)
{
  quote += strspn (quote, " \t");
  Signature *signature = g_new0 (Signature, 1);
  signature->kind = kind;
  signature->text = g_strdup (text);
  signature->quote = g_utf8_make_valid (quote, strnlen (quote, MASK_MAX_LINE));
  signature->comment = comment;
  return signature;
}

static Signature *
add (Extraction *extraction, SignatureKind kind, const char *text, const char *quote)
{
  Signature *signature = signature_new (kind, text, quote, extraction->comment);
  g_ptr_array_add (extraction->signatures, signature);
  return signature;
}

/* A link to ci-search: /?search=REGEX&name=JOBS&maxAge=48h. It may search for several regexes. */
static void
add_search_link (Extraction *extraction, const char *url)
{
  const char *query = strchr (url, '?');
  gboolean is_ci_search = strstr (url, "://search") != NULL || strstr (url, "maxAge=") != NULL
                          || strstr (url, "groupBy=") != NULL || strstr (url, "junit") != NULL;
  if (query == NULL || !is_ci_search)
    return;

  g_autoptr (GPtrArray) regexes = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *jobs = NULL;
  g_auto (GStrv) parameters = g_strsplit_set (query + 1, "&#", -1);
  for (guint i = 0; parameters[i] != NULL; i++)
    {
      const char *parameter = g_strdelimit (parameters[i], "+", ' ');
      parameter += g_str_has_prefix (parameter, "amp;") ? strlen ("amp;") : 0;
      g_autofree char *value = g_uri_unescape_string (parameter + strcspn (parameter, "="), "\n");
      if (value == NULL || strlen (value) < 2 || !g_utf8_validate (value, -1, NULL))
        continue;
      if (g_str_has_prefix (parameter, "search="))
        g_ptr_array_add (regexes, g_strdup (value + 1));
      else if (g_str_has_prefix (parameter, "name=") && jobs == NULL)
        jobs = g_strdup (value + 1);
    }
  for (guint i = 0; i < regexes->len; i++)
    add (extraction, SIGNATURE_SEARCH, regexes->pdata[i], url)->jobs = g_strdup (jobs);
}

/* Without what a sentence or Markdown puts after it. */
static gsize
url_length (const char *url)
{
  gsize length = strcspn (url, " \t\n\"<>]");
  int open = 0;
  for (gsize i = 0; i < length; i++)
    if ((open += (url[i] == '(') - (url[i] == ')')) < 0)
      return i;
  while (length > 0 && strchr (".,;:'`", url[length - 1]) != NULL)
    length--;
  return length;
}

/* Adds the search links in @text, and blanks them so that their words are not read again. */
static void
take_search_links (Extraction *extraction, char *text)
{
  for (char *start = strstr (text, "http"); start != NULL; start = strstr (start, "http"))
    {
      gsize length = url_length (start);
      g_autofree char *url = g_strndup (start, length);
      guint before = extraction->signatures->len;
      if (strstr (url, "search=") != NULL)
        add_search_link (extraction, url);
      if (extraction->signatures->len > before)
        memset (start, ' ', length);
      start += length;
    }
}

static void
add_output (Extraction *extraction, const char *line, const char *masked)
{
  SignatureKind kind = line_is_code (masked) ? SIGNATURE_PROSE : line_kind (line, masked);
  add (extraction, kind, masked, line);
}

static void
add_span (Extraction *extraction, const char *start, const char *end)
{
  guint spaces = 0;
  for (const char *c = start; c < end; c++)
    spaces += *c == ' ';
  if (spaces < MIN_SPAN_SPACES)
    return;
  g_autofree char *span = g_strndup (start, end - start);
  g_autofree char *masked = mask_line_dup (span, -1);
  if (line_kind (span, masked) == SIGNATURE_MESSAGE)
    add_output (extraction, span, masked);
}

/* The apostrophe of "can't" closes nothing. */
static const char *
find_closing_mark (const char *text, const char *mark)
{
  const char *found = strstr (text, mark);
  while (found != NULL && *mark == '\'' && g_ascii_isalnum (found[1]))
    found = strstr (found + 1, mark);
  return found;
}

/* Output inside a sentence: between quotes, backticks or Jira's double braces. */
static void
add_quoted_spans (Extraction *extraction, const char *line)
{
  static const struct
  {
    const char *open, *close;
  } marks[] = { { "\"", "\"" }, { "`", "`" }, { " '", "'" }, { "“", "”" }, { "{{", "}}" } };
  gboolean is_unclosed[G_N_ELEMENTS (marks)] = { FALSE }; /* so that no mark is looked for again and again */
  while (*line != '\0')
    {
      guint i = 0;
      while (i < G_N_ELEMENTS (marks)
             && (*line != *marks[i].open || is_unclosed[i] || !g_str_has_prefix (line, marks[i].open)))
        i++;
      if (i == G_N_ELEMENTS (marks))
        {
          line++;
          continue;
        }
      line += strlen (marks[i].open);
      const char *end = find_closing_mark (line, marks[i].close);
      is_unclosed[i] = end == NULL;
      if (end == NULL)
        continue;
      add_span (extraction, line, end);
      line = end + strlen (marks[i].close);
    }
}

static gboolean
has_letters (const char *text)
{
  while (*text != '\0' && !g_ascii_isalpha (*text) && (guchar)*text < 0x80)
    text++;
  return *text != '\0';
}

static void
add_line (const char *line, gboolean is_marked, gpointer data)
{
  Extraction *extraction = data;
  g_autofree char *test = line_test_name (line);
  g_autofree char *masked = mask_line_dup (test != NULL ? test : line, -1);
  if (!has_letters (masked))
    return;

  if (test != NULL)
    add (extraction, SIGNATURE_TEST, masked, test);
  else if (is_marked || !line_is_prose (line, masked))
    add_output (extraction, line, masked);
  else
    {
      add (extraction, SIGNATURE_PROSE, masked, line);
      add_quoted_spans (extraction, line);
    }
}

void
signatures_extract (const char *text, int comment, GPtrArray *signatures)
{
  Extraction extraction = { .signatures = signatures, .comment = comment };
  g_autofree char *copy = g_strndup (text, strnlen (text, SIGNATURE_MAX_COMMENT));
  take_search_links (&extraction, copy);
  unwrap_comment (copy, add_line, &extraction);
}
