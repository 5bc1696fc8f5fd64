#include "adapters/web/address.h"

#include <string.h>

gboolean
is_web_address (const char *text)
{
  return g_str_has_prefix (text, "https://") || g_str_has_prefix (text, "http://");
}

char *
address_of (const char *prefix, const char *name)
{
  g_autofree char *escaped = g_uri_escape_string (name, NULL, FALSE);
  return g_strconcat (prefix, escaped, NULL);
}

char *
address_of_run (const char *job, const char *build)
{
  g_autofree char *start = address_of ("/run/", job), *end = address_of ("/", build);
  return g_strconcat (start, end, NULL);
}

char *
address_of_found (json_object *found)
{
  static const char *const pages[][2] = {
    { "bug", "/bug/" },      { "cluster", "/cluster/" }, { "payload", "/payload/" },
    { "job", "/runs?job=" }, { "test", "/test?name=" },
  };
  if (json_get (found, "build") != NULL)
    return address_of_run (json_get_string (found, "job"), json_get_string (found, "build"));
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    if (json_get (found, pages[i][0]) != NULL)
      return address_of (pages[i][1], json_object_get_string (json_get (found, pages[i][0])));
  return NULL;
}

char *
address_with (const char *path, GHashTable *query, ...)
{
  g_autoptr (GTree) parameters = g_tree_new ((GCompareFunc)strcmp);
  GHashTableIter given;
  gpointer name = NULL, value = NULL;
  for (g_hash_table_iter_init (&given, query); g_hash_table_iter_next (&given, &name, &value);)
    if (*(char *)value != '\0' && !g_str_equal (name, "notice") && !g_str_equal (name, "seal"))
      g_tree_insert (parameters, name, value);

  va_list pairs;
  va_start (pairs, query);
  while ((name = va_arg (pairs, char *)) != NULL)
    g_tree_insert (parameters, name, va_arg (pairs, char *));
  va_end (pairs);

  GString *address = g_string_append_uri_escaped (g_string_new (NULL), path, "/", FALSE);
  char separator = '?';
  for (GTreeNode *node = g_tree_node_first (parameters); node != NULL; node = g_tree_node_next (node))
    {
      g_string_append_uri_escaped (g_string_append_c (address, separator), g_tree_node_key (node), NULL,
                                   FALSE);
      g_string_append_uri_escaped (g_string_append_c (address, '='), g_tree_node_value (node), NULL, FALSE);
      separator = '&';
    }
  return g_string_free (address, FALSE);
}
