#include "bot/ports/store_bugs.h"
#include "db/db.h"

void
mirror_state_clear (MirrorState *state)
{
  g_clear_pointer (&state->scope, g_free);
}

gboolean
store_mirror_get (Store *store, MirrorState *out_state, GError **error)
{
  g_autoptr (Query) query = db_query (
      store, "SELECT scope, started, completed, interrupted, rechecked, revision, discovered FROM mirror");
  if (db_next (query))
    *out_state = (MirrorState){ g_strdup (db_text (query, 0)),
                                db_int (query, 1),
                                db_int (query, 2),
                                db_int (query, 3),
                                db_int (query, 4),
                                db_int (query, 5),
                                db_int (query, 6) };
  return db_finish (query, error);
}

gboolean
store_mirror_put (Store *store, const MirrorState *state, GError **error)
{
  return db_run (store, error,
                 "UPDATE mirror SET (scope, started, completed, interrupted, rechecked, revision, discovered)"
                 " = (?, ?, ?, ?, ?, ?, ?)",
                 DB_TEXT (state->scope), DB_INT (state->started), DB_INT (state->completed),
                 DB_INT (state->interrupted), DB_INT (state->rechecked), DB_INT (state->revision),
                 DB_INT (state->discovered));
}

Site *
store_site_get (Store *store, GError **error)
{
  g_autoptr (json_object) rows = db_rows (store, error, "SELECT site AS \"site:json\" FROM mirror");
  return json_object_get (json_get (json_at (rows, 0), "site"));
}

gboolean
store_site_put (Store *store, Site *site, GError **error)
{
  return db_run (store, error, "UPDATE mirror SET site = ?", DB_TEXT (json_format (site)));
}
