#include "bot/render/mustache.h"
#include "bot/render/table.h"

int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

static const char *
partial_find (const char *name, G_GNUC_UNUSED gpointer data)
{
  return g_str_equal (name, "p") ? "{{a}}\n{{#list}}{{.}}{{/list}}\n" : NULL;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autofree char *source = g_utf8_make_valid (size > 0 ? (const char *)data : "", size);
  g_autoptr (json_object) view =
      json_parse ("{\"a\": \"<é>\", \"n\": -0.5, \"list\": [{\"b\": [1]}], \"o\": {\"k\": null}}", -1, NULL);
  g_autofree char *text = mustache_render (source, view, escape_html, partial_find, NULL, NULL);
  g_free (table_align (text ? text : source, NULL));
  return 0;
}
