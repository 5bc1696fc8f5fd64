#include "bot/render/mustache_parse.h"

#include "bot/util/error.h"

typedef struct
{
  const char *source;
  const char *at;
  char *open;
  char *close;
  GArray *tokens;
  GArray *sections; /* the indexes of the sections that are open */
} TemplateParser;

static void
token_clear (gpointer data)
{
  MustacheToken *token = data;
  g_free (token->text);
  g_free (token->indent);
}

static void
token_add (TemplateParser *parser, char kind, char *text, char *indent)
{
  g_array_append_vals (parser->tokens, &(MustacheToken){ kind, text, indent }, 1);
}

static gboolean
delimiters_set (TemplateParser *parser, const char *content, GError **error)
{
  gsize open_length = strcspn (content, " \t");
  const char *close = content + open_length + strspn (content + open_length, " \t");
  if (open_length == 0 || *close == '\0' || strpbrk (close, " \t") != NULL)
    return fail (error, "'%s' is not two delimiters", content);

  g_free (parser->open);
  g_free (parser->close);
  parser->open = g_strndup (content, open_length);
  parser->close = g_strdup (close);
  return TRUE;
}

static MustacheToken *
open_section (TemplateParser *parser)
{
  if (parser->sections->len == 0)
    return NULL;
  return &g_array_index (parser->tokens, MustacheToken,
                         g_array_index (parser->sections, guint, parser->sections->len - 1));
}

/* The closing tag need not repeat the filters. */
static gboolean
same_name (const char *a, const char *b)
{
  gsize length = strcspn (a, " |");
  return length == strcspn (b, " |") && strncmp (a, b, length) == 0;
}

static gboolean
tag_add (TemplateParser *parser, char kind, const char *content, char *indent, GError **error)
{
  g_autofree char *owned_indent = indent;
  if (kind == '!')
    return TRUE;
  if (kind == '=')
    return delimiters_set (parser, content, error);

  if (kind == '#' || kind == '^')
    g_array_append_val (parser->sections, parser->tokens->len);
  else if (kind == '/')
    {
      MustacheToken *section = open_section (parser);
      if (section == NULL || !same_name (section->text, content))
        return fail (error, "'/%s' closes %s", content, section ? section->text : "nothing");
      section->end = parser->tokens->len;
      g_array_set_size (parser->sections, parser->sections->len - 1);
    }
  token_add (parser, kind == '{' ? '&' : kind, g_strdup (content), g_steal_pointer (&owned_indent));
  return TRUE;
}

/* Where the next line starts, if only blanks lie between @at and it; else NULL. */
static const char *
blank_to_line_end (const char *at)
{
  at += strspn (at, " \t");
  if (*at == '\0')
    return at;
  at += *at == '\r';
  return *at == '\n' ? at + 1 : NULL;
}

/* Reads the text up to the tag at @start, and the tag. */
static gboolean
tag_read (TemplateParser *parser, const char *start, GError **error)
{
  const char *inside = start + strlen (parser->open);
  char kind = *inside != '\0' && strchr ("#^/>&{!=", *inside) ? *inside++ : '$';
  g_autofree char *close = g_strconcat (kind == '{' ? "}" : kind == '=' ? "=" : "", parser->close, NULL);
  const char *end = strstr (inside, close);
  if (end == NULL)
    {
      parser->at = start;
      return fail (error, "a tag is not closed with %s", close);
    }

  const char *line = start;
  while (line > parser->at && (line[-1] == ' ' || line[-1] == '\t'))
    line--;
  const char *next_line = blank_to_line_end (end + strlen (close));
  gboolean alone =
      strchr ("#^/>!=", kind) && next_line != NULL && (line == parser->source || line[-1] == '\n');

  token_add (parser, 0, g_strndup (parser->at, (alone ? line : start) - parser->at), NULL);
  parser->at = start;
  g_autofree char *content = g_strstrip (g_strndup (inside, end - inside));
  if (!tag_add (parser, kind, content, alone ? g_strndup (line, start - line) : NULL, error))
    return FALSE;
  parser->at = alone ? next_line : end + strlen (close);
  return TRUE;
}

static gboolean
tokens_read (TemplateParser *parser, GError **error)
{
  for (const char *start; (start = strstr (parser->at, parser->open)) != NULL;)
    if (!tag_read (parser, start, error))
      return FALSE;

  token_add (parser, 0, g_strdup (parser->at), NULL);
  return open_section (parser) == NULL
         || fail (error, "the section '%s' is not closed", open_section (parser)->text);
}

GArray *
mustache_parse (const char *source, GError **error)
{
  g_autoptr (GArray) tokens = g_array_new (FALSE, FALSE, sizeof (MustacheToken));
  g_autoptr (GArray) sections = g_array_new (FALSE, FALSE, sizeof (guint));
  g_array_set_clear_func (tokens, token_clear);
  TemplateParser parser = { source, source, g_strdup ("{{"), g_strdup ("}}"), tokens, sections };
  gboolean parsed = tokens_read (&parser, error);
  g_free (parser.open);
  g_free (parser.close);
  if (parsed)
    return g_steal_pointer (&tokens);

  guint line = 1;
  for (const char *at = source; at < parser.at; at++)
    line += *at == '\n';
  g_prefix_error (error, "line %u: ", line);
  return NULL;
}
