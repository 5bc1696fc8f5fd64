#include "bot/render/mustache.h"

#include "bot/render/filters.h"
#include "bot/render/mustache_parse.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#define MAX_DEPTH 100
#define MAX_STEPS 50000000
#define MAX_OUTPUT_BYTES (256 * 1024 * 1024)

typedef struct Context
{
  json_object *value;
  const struct Context *outer;
} Context;

typedef struct
{
  GString *out;
  Escape escape;
  PartialLookup lookup;
  gpointer data;
  guint depth;
  guint steps;
} Renderer;

static gboolean tokens_render (Renderer *renderer, GArray *tokens, guint start, guint end,
                               const Context *context, GError **error);

static json_object *
name_resolve (const char *name, const Context *context)
{
  if (g_str_equal (name, ".") || *name == '\0')
    return context->value;

  g_auto (GStrv) parts = strchr (name, '.') != NULL ? g_strsplit (name, ".", -1) : NULL;
  json_object *value = NULL;
  while (context != NULL && !json_object_object_get_ex (context->value, parts ? parts[0] : name, &value))
    context = context->outer;
  for (guint i = 1; parts != NULL && parts[i] != NULL; i++)
    value = json_get (value, parts[i]);
  return value;
}

/* Gives a new reference in @out_value, which is NULL for null. */
static gboolean
tag_evaluate (const char *tag, const Context *context, json_object **out_value, GError **error)
{
  if (*tag != '\0' && strpbrk (tag, "| \t\r\n") == NULL)
    {
      *out_value = json_object_get (name_resolve (tag, context));
      return TRUE;
    }

  g_auto (GStrv) parts = g_strsplit (tag, "|", -1);
  if (parts[0] == NULL)
    return TRUE;

  *out_value = json_object_get (name_resolve (g_strstrip (parts[0]), context));
  for (char **filter = parts + 1; *filter != NULL; filter++)
    if (!filter_apply (g_strstrip (*filter), out_value, error))
      return FALSE;
  return TRUE;
}

static gboolean
is_true (json_object *value)
{
  if (json_object_is_type (value, json_type_array))
    return json_length (value) > 0;
  return json_object_is_type (value, json_type_object) || json_object_get_boolean (value);
}

static gboolean
source_render (Renderer *renderer, const char *source, const Context *context, GError **error)
{
  g_autoptr (GArray) tokens = mustache_parse (source, error);
  return tokens != NULL && tokens_render (renderer, tokens, 0, tokens->len, context, error);
}

static gboolean
partial_render (Renderer *renderer, const MustacheToken *token, const Context *context, GError **error)
{
  const char *source = renderer->lookup ? renderer->lookup (token->text, renderer->data) : NULL;
  if (source == NULL)
    return TRUE;

  g_autoptr (GString) indented = g_string_new (NULL);
  for (const char *at = source; *at != '\0'; at++)
    {
      if (token->indent != NULL && (at == source || at[-1] == '\n'))
        g_string_append (indented, token->indent);
      g_string_append_c (indented, *at);
    }
  if (source_render (renderer, indented->str, context, error))
    return TRUE;
  if (error != NULL && !error_is (*error, ERROR_TOO_LARGE))
    g_prefix_error (error, "partial %s: ", token->text);
  return FALSE;
}

static gboolean
token_render (Renderer *renderer, GArray *tokens, guint index, const Context *context, GError **error)
{
  const MustacheToken *token = &g_array_index (tokens, MustacheToken, index);
  if (token->kind == '>')
    return partial_render (renderer, token, context, error);

  g_autoptr (json_object) value = NULL;
  if (!tag_evaluate (token->text, context, &value, error))
    return FALSE;
  if (token->kind == '^')
    return is_true (value) || tokens_render (renderer, tokens, index + 1, token->end, context, error);
  if (token->kind == '#' && !json_object_is_type (value, json_type_array))
    return !is_true (value)
           || tokens_render (renderer, tokens, index + 1, token->end, &(Context){ value, context }, error);

  if (token->kind == '#')
    {
      JSON_FOREACH (item, value)
        if (!tokens_render (renderer, tokens, index + 1, token->end, &(Context){ item, context }, error))
          return FALSE;
    }
  else if (value != NULL && token->kind == '&')
    g_string_append (renderer->out, json_object_get_string (value));
  else if (value != NULL)
    renderer->escape (renderer->out, json_object_get_string (value));
  return TRUE;
}

static gboolean
tokens_render (Renderer *renderer, GArray *tokens, guint start, guint end, const Context *context,
               GError **error)
{
  if (++renderer->depth > MAX_DEPTH)
    return fail_with (error, ERROR_TOO_LARGE, "sections and partials nest more than %d deep", MAX_DEPTH);

  for (guint i = start; i < end; i++)
    {
      const MustacheToken *token = &g_array_index (tokens, MustacheToken, i);
      if (++renderer->steps > MAX_STEPS || renderer->out->len > MAX_OUTPUT_BYTES)
        return fail_with (error, ERROR_TOO_LARGE, "the template gives too much output");
      if (token->kind == 0)
        g_string_append (renderer->out, token->text);
      else if (!token_render (renderer, tokens, i, context, error))
        return FALSE;
      i = MAX (i, token->end);
    }
  renderer->depth--;
  return TRUE;
}

char *
mustache_render (const char *source, json_object *view, Escape escape, PartialLookup lookup, gpointer data,
                 GError **error)
{
  Renderer renderer = { g_string_new (NULL), escape, lookup, data };
  gboolean rendered = source_render (&renderer, source, &(Context){ view, NULL }, error);
  return g_string_free (renderer.out, !rendered);
}

void
escape_html (GString *out, const char *text)
{
  g_autofree char *clean = text_clean (text);
  g_autofree char *escaped = g_markup_escape_text (clean, -1);
  g_string_append (out, escaped);
}

void
escape_line (GString *out, const char *text)
{
  g_autofree char *line = text_one_line (text);
  g_string_append (out, line);
}

void
escape_markdown (GString *out, const char *text)
{
  g_autofree char *line = text_one_line (text);
  for (const char *at = line; *at != '\0'; at++)
    {
      if (strchr ("\\`*_[]<>|~&@", *at) != NULL)
        g_string_append_c (out, '\\');
      g_string_append_c (out, *at);
    }
}
