#include "bot/ports/store_chat.h"
#include "bot/util/clock.h"
#include "db/db.h"

/* Far longer than any chat service retries. */
#define DELIVERY_MEMORY DAY

gboolean
store_delivery_claim (Store *store, const char *const *keys, gint64 now, gboolean *out_claimed,
                      GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (store, error);
  if (transaction == NULL
      || !db_run (store, error, "DELETE FROM chat_deliveries WHERE received < ?",
                  DB_INT (now - DELIVERY_MEMORY)))
    return FALSE;

  *out_claimed = FALSE;
  for (const char *const *key = keys; *key != NULL; key++)
    {
      if (!db_run (store, error, "INSERT OR IGNORE INTO chat_deliveries (key, received) VALUES (?, ?)",
                   DB_TEXT (*key), DB_INT (now)))
        return FALSE;
      if (db_changes (store) == 0)
        return TRUE;
    }
  *out_claimed = TRUE;
  return store_commit (transaction, error);
}

gboolean
store_delivery_end (Store *store, const char *const *keys, gboolean carried_out, GError **error)
{
  const char *sql = carried_out ? "UPDATE chat_deliveries SET finished = 1 WHERE key = ?"
                                : "DELETE FROM chat_deliveries WHERE key = ?";
  g_autoptr (Transaction) transaction = store_begin (store, error);
  if (transaction == NULL)
    return FALSE;
  for (const char *const *key = keys; *key != NULL; key++)
    if (!db_run (store, error, sql, DB_TEXT (*key)))
      return FALSE;
  return store_commit (transaction, error);
}

gboolean
store_deliveries_recover (Store *store, GError **error)
{
  return db_run (store, error, "DELETE FROM chat_deliveries WHERE NOT finished");
}

json_object *
store_news_untold (Store *store, const char *chat, json_object *news, GError **error)
{
  g_autoptr (json_object) untold = json_object_new_array ();
  JSON_FOREACH (item, news)
    {
      gint64 told;
      if (!db_get_int (store, &told, error,
                       "SELECT 1 FROM announcements WHERE chat = ? AND kind = ? AND key = ?", DB_TEXT (chat),
                       DB_TEXT (json_get_string (item, "kind")), DB_TEXT (json_get_string (item, "key"))))
        return NULL;
      if (!told)
        json_append (untold, json_object_get (item));
    }
  return g_steal_pointer (&untold);
}

gboolean
store_news_told (Store *store, const char *chat, json_object *news, gint64 now, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (store, error);
  if (transaction == NULL
      || !db_run (store, error, "DELETE FROM announcements WHERE chat = ? AND last_held + quiet <= ?",
                  DB_TEXT (chat), DB_INT (now)))
    return FALSE;

  JSON_FOREACH (item, news)
    if (!db_run (
            store, error,
            "INSERT OR REPLACE INTO announcements (chat, kind, key, last_held, quiet) VALUES (?, ?, ?, ?, ?)",
            DB_TEXT (chat), DB_TEXT (json_get_string (item, "kind")), DB_TEXT (json_get_string (item, "key")),
            DB_INT (now), DB_INT (json_get_int (item, "quiet"))))
      return FALSE;
  return store_commit (transaction, error);
}
