/* Running SQL, for the files of db/. Values are always bound, as ?1, ?2... or ? in order:
 *
 *   g_autoptr (Query) query = db_query (store, "SELECT id FROM runs WHERE job = ?", DB_TEXT (job));
 *   while (db_next (query))
 *     use (db_int (query, 0));
 *   return db_finish (query, error);
 *
 * Statements are cached by their text. Bound text and bytes are not copied, so they must outlive the query.
 */
#pragma once

#include "bot/ports/store.h"

typedef struct Query Query;

typedef struct
{
  enum
  {
    DB_KIND_END,
    DB_KIND_INT,
    DB_KIND_INT_OR_NULL,
    DB_KIND_REAL,
    DB_KIND_TEXT,
    DB_KIND_BLOB
  } kind;
  gint64 integer;
  double real;
  gconstpointer data;
} DbValue;

#define DB_INT(value) ((DbValue){ DB_KIND_INT, .integer = (value) })
#define DB_INT_OR_NULL(value) ((DbValue){ DB_KIND_INT_OR_NULL, .integer = (value) }) /* 0 binds NULL */
#define DB_REAL(value) ((DbValue){ DB_KIND_REAL, .real = (value) })
#define DB_TEXT(value) ((DbValue){ DB_KIND_TEXT, .data = (value) }) /* NULL binds NULL */
#define DB_BLOB(bytes, size) ((DbValue){ DB_KIND_BLOB, .integer = (size), .data = (bytes) })
#define DB_VALUES(...) ((const DbValue[]){ __VA_ARGS__ __VA_OPT__ (, ){ DB_KIND_END } })

/* Never NULL: any error comes out of db_finish (). */
#define db_query(store, sql, ...) db_query_values (store, sql, DB_VALUES (__VA_ARGS__))
Query *db_query_values (Store *store, const char *sql, const DbValue *values);

/* Moves to the next row. FALSE at the end, and on an error. */
gboolean db_next (Query *query);

/* Ends the query, also before its last row, and says whether all went well. */
gboolean db_finish (Query *query, GError **error);
void db_query_free (Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Query, db_query_free)

/* The row's columns, from 0. Text and bytes last until the next row; NULL reads as NULL or 0. */
gint64 db_int (Query *query, int column);
double db_real (Query *query, int column);
const char *db_text (Query *query, int column);
gconstpointer db_blob (Query *query, int column, gsize *out_size);

/* The row as an object keyed by column name. A name can end in a conversion, which is dropped from the key:
 * `finished AS "finished:time"`, `flake AS "flake:bool"`, `variants AS "variants:json"`. */
json_object *db_row (Query *query);

/* Runs a statement to its end. */
#define db_run(store, error, sql, ...) db_run_values (store, sql, DB_VALUES (__VA_ARGS__), error)
gboolean db_run_values (Store *store, const char *sql, const DbValue *values, GError **error);

/* Every row, as an array of db_row (); NULL on an error. */
#define db_rows(store, error, sql, ...) db_rows_values (store, sql, DB_VALUES (__VA_ARGS__), error)
json_object *db_rows_values (Store *store, const char *sql, const DbValue *values, GError **error);

/* The first column of the first row; 0 when there is none. Also for `INSERT ... RETURNING id`. */
#define db_get_int(store, out_value, error, sql, ...)                                                        \
  db_get_int_values (store, sql, DB_VALUES (__VA_ARGS__), out_value, error)
gboolean db_get_int_values (Store *store, const char *sql, const DbValue *values, gint64 *out_value,
                            GError **error);

/* The first column of every row, as an array of gint64; NULL on an error. */
#define db_get_ints(store, error, sql, ...) db_get_ints_values (store, sql, DB_VALUES (__VA_ARGS__), error)
GArray *db_get_ints_values (Store *store, const char *sql, const DbValue *values, GError **error);

/* Runs statements that take no values. */
gboolean db_script (Store *store, const char *sql, GError **error);

gint64 db_last_id (Store *store);
gint64 db_changes (Store *store);
