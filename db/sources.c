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

json_object *
store_unread_list (Store *store, const char *kind, const char *name, GError **error)
{
  return db_rows (store, error,
                  "SELECT kind, source, item, reason, since AS \"since:time\", passes,"
                  "  dismissed AS \"dismissed:bool\""
                  " FROM unread_items WHERE kind = ? AND source = ? ORDER BY passes, item",
                  DB_TEXT (kind), DB_TEXT (name));
}

gboolean
store_unread_set (Store *store, const char *kind, const char *name, const char *item, const char *reason,
                  gint64 now, GError **error)
{
  if (reason == NULL)
    return db_run (store, error, "DELETE FROM unread_items WHERE kind = ? AND source = ? AND item = ?",
                   DB_TEXT (kind), DB_TEXT (name), DB_TEXT (item));
  return db_run (store, error,
                 "INSERT INTO unread_items (kind, source, item, reason, since) VALUES (?, ?, ?, ?, ?)"
                 " ON CONFLICT DO UPDATE SET reason = excluded.reason, passes = passes + 1",
                 DB_TEXT (kind), DB_TEXT (name), DB_TEXT (item), DB_TEXT (reason), DB_INT (now));
}

gboolean
store_unread_dismiss (Store *store, const char *kind, const char *name, const char *item, GError **error)
{
  return db_run (store, error,
                 "UPDATE unread_items SET dismissed = TRUE WHERE kind = ? AND source = ? AND item = ?",
                 DB_TEXT (kind), DB_TEXT (name), DB_TEXT (item));
}
