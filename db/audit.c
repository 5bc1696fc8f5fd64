#include "bot/ports/store_audit.h"
#include "db/db.h"

gboolean
store_audit_add (Store *store, const AuditEntry *entry, GError **error)
{
  return db_run (store, error, "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", DB_INT (entry->time),
                 DB_TEXT (entry->actor), DB_TEXT (entry->event), DB_INT_OR_NULL (entry->bug),
                 DB_INT_OR_NULL (entry->action), DB_TEXT (entry->reason),
                 DB_TEXT (entry->details != NULL ? json_format (entry->details) : NULL));
}

json_object *
store_audit_list (Store *store, BugId bug, gint64 since, gint64 limit, GError **error)
{
  return db_rows (
      store, error,
      "SELECT time AS \"time:time\", actor, event, bug, action, reason, details AS \"details:json\""
      " FROM audit WHERE ?1 IN (0, bug) AND time >= ?2 ORDER BY id DESC LIMIT ?3",
      DB_INT (bug), DB_INT (since), DB_INT (limit));
}
