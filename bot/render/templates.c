#include "bot/render/templates.h"

#include "bot/ports/input.h"
#include "bot/text/random_words.h"
#include "bot/util/error.h"
#include "bot/util/resource.h"

#define MAX_TEMPLATE_BYTES (1024 * 1024)

struct Templates
{
  char *site_dir;
  GHashTable *sources; /* name to text, or to NULL when there is no such template */
  GError *unreadable;  /* a site's file that could not be read during this rendering */
};

Templates *
templates_new (const char *site_dir)
{
  Templates *templates = g_new0 (Templates, 1);
  templates->site_dir = g_strdup (site_dir);
  templates->sources = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return templates;
}

void
templates_free (Templates *templates)
{
  g_free (templates->site_dir);
  g_hash_table_unref (templates->sources);
  g_clear_error (&templates->unreadable);
  g_free (templates);
}

static const char *
source_find (const char *name, gpointer data)
{
  Templates *templates = data;
  char *source = NULL;
  if (g_hash_table_lookup_extended (templates->sources, name, NULL, (gpointer *)&source))
    return source;

  g_autofree char *builtin = g_strdup_printf ("templates/%s.mustache", name);
  g_autofree char *own =
      templates->site_dir ? g_strdup_printf ("%s/%s.mustache", templates->site_dir, name) : NULL;
  if (own != NULL && g_file_test (own, G_FILE_TEST_EXISTS))
    {
      source =
          input_read_text (own, MAX_TEMPLATE_BYTES, templates->unreadable ? NULL : &templates->unreadable);
      if (source == NULL)
        return "";
    }
  else
    source = g_strdup (resource_get (builtin));
  g_hash_table_insert (templates->sources, g_strdup (name), source);
  return source;
}

gboolean
templates_has (Templates *templates, const char *name)
{
  return source_find (name, templates) != NULL;
}

/* To the tracker, to chat or by mail. */
static gboolean
goes_outward (const char *name)
{
  return !g_str_has_prefix (name, "terminal/") && !g_str_has_prefix (name, "web/");
}

char *
templates_render (Templates *templates, const char *name, json_object *view, Escape escape, GError **error)
{
  g_clear_error (&templates->unreadable);
  const char *source = source_find (name, templates);
  if (source == NULL)
    return fail_null (error, "there is no template %s.mustache", name);

  g_autofree char *text = mustache_render (source, view, escape, source_find, templates, error);
  if (text == NULL)
    g_prefix_error (error, "template %s.mustache: ", name);
  else if (templates->unreadable != NULL)
    return fail_null (error, "%s", templates->unreadable->message);
  return text != NULL && goes_outward (name) ? random_words_redact (text) : g_steal_pointer (&text);
}
