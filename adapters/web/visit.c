#include "adapters/web/visit.h"

#include "bot/commands/command.h"
#include "bot/views/restricted.h"

const char *
visit_parameter (const Visit *visit, const char *name)
{
  const char *value = g_hash_table_lookup (visit->query, name);
  return value != NULL && *value != '\0' ? value : NULL;
}

gboolean
visit_put (const Visit *visit, const char *key, json_object *value)
{
  json_put (visit->view, key, restricted_filter (visit->bot, value));
  return value != NULL;
}

gboolean
visit_call_pairs (const Visit *visit, const char *key, const char *command, const char *const *pairs,
                  GError **error)
{
  g_autoptr (json_object) args = json_object_new_object ();
  for (; pairs[0] != NULL; pairs += 2)
    json_put_string (args, pairs[0], pairs[1]);
  json_object *result = command_call (command, visit->bot, args, error);
  json_put (visit->view, key, result);
  return result != NULL;
}

void
visit_cut (const Visit *visit, const char *key, gsize limit)
{
  json_object *rows = json_get (visit->view, key);
  g_autofree char *flag = g_strconcat (key, "_cut", NULL);
  json_put_bool (visit->view, flag, json_length (rows) > limit);
  json_truncate (rows, limit);
}
