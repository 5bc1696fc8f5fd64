#include "db/connection.h"

struct Query
{
  Store *store;
  sqlite3_stmt *statement;
  char *sql;
  gboolean ended;
  GError *error;
};

static int
value_bind (sqlite3_stmt *statement, int place, const DbValue *value)
{
  switch (value->kind)
    {
    case DB_KIND_REAL:
      return sqlite3_bind_double (statement, place, value->real);
    case DB_KIND_TEXT:
      return sqlite3_bind_text (statement, place, value->data, -1, SQLITE_STATIC);
    case DB_KIND_BLOB:
      return sqlite3_bind_blob64 (statement, place, value->data, value->integer, SQLITE_STATIC);
    default:
      if (value->kind == DB_KIND_INT_OR_NULL && value->integer == 0)
        return sqlite3_bind_null (statement, place);
      return sqlite3_bind_int64 (statement, place, value->integer);
    }
}

Query *
db_query_values (Store *store, const char *sql, const DbValue *values)
{
  Query *query = g_new0 (Query, 1);
  query->store = store;
  int status = SQLITE_OK;
  if (!g_hash_table_steal_extended (store->statements, sql, (gpointer *)&query->sql,
                                    (gpointer *)&query->statement))
    {
      query->sql = g_strdup (sql);
      status = sqlite3_prepare_v3 (store->db, sql, -1, SQLITE_PREPARE_PERSISTENT, &query->statement, NULL);
    }
  for (int i = 0; status == SQLITE_OK && values[i].kind != DB_KIND_END; i++)
    status = value_bind (query->statement, i + 1, &values[i]);
  if (status != SQLITE_OK)
    query->ended = !db_fail (store, &query->error);
  return query;
}

gboolean
db_next (Query *query)
{
  if (query->ended)
    return FALSE;

  int status = sqlite3_step (query->statement);
  if (status != SQLITE_ROW && status != SQLITE_DONE)
    db_fail (query->store, &query->error);
  query->ended = status != SQLITE_ROW;
  return !query->ended;
}

gboolean
db_finish (Query *query, GError **error)
{
  query->ended = TRUE;
  /* A write with RETURNING commits here, and that can fail. */
  if (query->error == NULL && sqlite3_reset (query->statement) != SQLITE_OK)
    return db_fail (query->store, error);
  if (query->error == NULL)
    return TRUE;

  g_propagate_error (error, g_error_copy (query->error));
  return FALSE;
}

void
db_query_free (Query *query)
{
  if (query->statement != NULL)
    {
      sqlite3_reset (query->statement);
      sqlite3_clear_bindings (query->statement);
      g_hash_table_replace (query->store->statements, g_steal_pointer (&query->sql), query->statement);
    }
  g_clear_error (&query->error);
  g_free (query->sql);
  g_free (query);
}

gint64
db_int (Query *query, int column)
{
  return sqlite3_column_int64 (query->statement, column);
}

double
db_real (Query *query, int column)
{
  return sqlite3_column_double (query->statement, column);
}

const char *
db_text (Query *query, int column)
{
  return (const char *)sqlite3_column_text (query->statement, column);
}

gconstpointer
db_blob (Query *query, int column, gsize *out_size)
{
  gconstpointer bytes = sqlite3_column_blob (query->statement, column);
  *out_size = sqlite3_column_bytes (query->statement, column);
  return bytes;
}

json_object *
db_row (Query *query)
{
  json_object *row = json_object_new_object ();
  for (int i = 0; i < sqlite3_column_count (query->statement); i++)
    {
      const char *name = sqlite3_column_name (query->statement, i);
      const char *conversion = name + strcspn (name, ":");
      g_autofree char *key = g_strndup (name, conversion - name);
      int type = sqlite3_column_type (query->statement, i);
      if (g_str_equal (conversion, ":bool"))
        json_put_bool (row, key, db_int (query, i) != 0);
      else if (type == SQLITE_NULL)
        json_put (row, key, NULL);
      else if (g_str_equal (conversion, ":time"))
        json_put_time (row, key, db_int (query, i));
      else if (g_str_equal (conversion, ":json"))
        json_put (row, key, json_parse (db_text (query, i), -1, NULL));
      else if (type == SQLITE_INTEGER)
        json_put_int (row, key, db_int (query, i));
      else if (type == SQLITE_FLOAT)
        json_put_real (row, key, db_real (query, i));
      else
        json_put_string (row, key, db_text (query, i));
    }
  return row;
}

gboolean
db_run_values (Store *store, const char *sql, const DbValue *values, GError **error)
{
  g_autoptr (Query) query = db_query_values (store, sql, values);
  while (db_next (query))
    continue;
  return db_finish (query, error);
}

json_object *
db_rows_values (Store *store, const char *sql, const DbValue *values, GError **error)
{
  g_autoptr (Query) query = db_query_values (store, sql, values);
  g_autoptr (json_object) rows = json_object_new_array ();
  while (db_next (query))
    json_append (rows, db_row (query));
  return db_finish (query, error) ? g_steal_pointer (&rows) : NULL;
}

gboolean
db_get_int_values (Store *store, const char *sql, const DbValue *values, gint64 *out_value, GError **error)
{
  g_autoptr (Query) query = db_query_values (store, sql, values);
  *out_value = db_next (query) ? db_int (query, 0) : 0;
  return db_finish (query, error);
}

GArray *
db_get_ints_values (Store *store, const char *sql, const DbValue *values, GError **error)
{
  g_autoptr (Query) query = db_query_values (store, sql, values);
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gint64));
  while (db_next (query))
    g_array_append_vals (numbers, &(gint64){ db_int (query, 0) }, 1);
  return db_finish (query, error) ? g_steal_pointer (&numbers) : NULL;
}

gboolean
db_script (Store *store, const char *sql, GError **error)
{
  return sqlite3_exec (store->db, sql, NULL, NULL, NULL) == SQLITE_OK || db_fail (store, error);
}

gint64
db_last_id (Store *store)
{
  return sqlite3_last_insert_rowid (store->db);
}

gint64
db_changes (Store *store)
{
  return sqlite3_changes64 (store->db);
}
