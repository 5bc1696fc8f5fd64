#include "db/db.h"

#define SELECT_VALUE "SELECT value FROM named_values WHERE key = ?"
#define REPLACE_VALUE "REPLACE INTO named_values (key, value) VALUES (?, ?)"

gboolean
store_value_get (Store *store, const char *key, char **out_value, GError **error)
{
  g_autoptr (Query) query = db_query (store, SELECT_VALUE, DB_TEXT (key));
  *out_value = db_next (query) ? g_strdup (db_text (query, 0)) : NULL;
  return db_finish (query, error);
}

gboolean
store_value_set (Store *store, const char *key, const char *value, GError **error)
{
  return db_run (store, error, REPLACE_VALUE, DB_TEXT (key), DB_TEXT (value));
}

gboolean
store_number_get (Store *store, const char *key, gint64 *out_value, GError **error)
{
  return db_get_int (store, out_value, error, SELECT_VALUE, DB_TEXT (key));
}

gboolean
store_number_set (Store *store, const char *key, gint64 value, GError **error)
{
  return db_run (store, error, REPLACE_VALUE, DB_TEXT (key), DB_INT (value));
}
