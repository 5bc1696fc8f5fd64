#include "adapters/web/views.h"

#include "bot/commands/command.h"

const char *
visit_parameter (const Visit *visit, const char *name)
{
  const char *value = g_hash_table_lookup (visit->query, name);
  return value != NULL && *value != '\0' ? value : NULL;
}

gboolean
visit_put (const Visit *visit, const char *key, json_object *value)
{
  json_put (visit->view, key, value);
  return value != NULL;
}

gboolean
visit_call_pairs (const Visit *visit, const char *key, const char *command, const char *const *pairs,
                  GError **error)
{
  g_autoptr (json_object) args = json_object_new_object ();
  for (; pairs[0] != NULL; pairs += 2)
    json_put_string (args, pairs[0], pairs[1]);
  return visit_put (visit, key, command_call (command, visit->bot, args, error));
}

void
visit_cut (const Visit *visit, const char *key, gsize limit)
{
  json_object *rows = json_get (visit->view, key);
  g_autofree char *flag = g_strconcat (key, "_cut", NULL);
  json_put_bool (visit->view, flag, json_length (rows) > limit);
  if (json_length (rows) > limit)
    json_object_array_del_idx (rows, limit, json_length (rows) - limit);
}
