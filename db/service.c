#include "bot/ports/store_service.h"
#include "bot/ports/store_sources.h"
#include "db/db.h"

json_object *
store_size (Store *store, GError **error)
{
  g_autoptr (json_object) rows =
      db_rows (store, error,
               "SELECT (SELECT count (*) FROM runs) AS runs, page_count * page_size AS database_bytes"
               " FROM pragma_page_count, pragma_page_size");
  return json_object_get (json_at (rows, 0));
}

gboolean
store_source_is_backfilling (Store *store, const char *name, gboolean *out_backfilling, GError **error)
{
  gint64 found = 0;
  gboolean asked = db_get_int (
      store, &found, error,
      "SELECT CASE WHEN EXISTS (SELECT 1 FROM sources WHERE kind = ?1 AND name = ?2) THEN 0"
      " ELSE NOT EXISTS (SELECT 1 FROM runs) OR EXISTS (SELECT 1 FROM runs WHERE source = ?2) END",
      DB_TEXT (SOURCE_CI), DB_TEXT (name));
  *out_backfilling = found != 0;
  return asked;
}
