#include "bot/ports/store_sources.h"
#include "db/db.h"

gboolean
store_source_report (Store *store, const char *kind, const char *name, gint64 now, const GError *failure,
                     GError **error)
{
  return db_run (store, error,
                 "INSERT INTO sources (kind, name, last_attempt, last_success, error)"
                 " VALUES (?1, ?2, ?3, iif(?4 IS NULL, ?3, NULL), ?4)"
                 " ON CONFLICT DO UPDATE SET last_attempt = ?3, error = ?4,"
                 "   last_success = coalesce(excluded.last_success, last_success)",
                 DB_TEXT (kind), DB_TEXT (name), DB_INT (now), DB_TEXT (failure ? failure->message : NULL));
}

json_object *
store_source_get (Store *store, const char *kind, const char *name, GError **error)
{
  g_autoptr (json_object) rows =
      db_rows (store, error,
               "SELECT ?1 AS kind, ?2 AS name, last_attempt AS \"last_attempt:time\","
               "  last_success AS \"last_success:time\", error"
               " FROM (SELECT 1) LEFT JOIN sources ON kind = ?1 AND name = ?2",
               DB_TEXT (kind), DB_TEXT (name));
  return json_object_get (json_at (rows, 0));
}
