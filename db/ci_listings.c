#include "bot/ports/store_collect.h"

#include "db/db.h"

gboolean
store_listing_get (Store *store, const char *source, const char *listing, ListingState *out_state,
                   GError **error)
{
  g_autoptr (Query) row =
      db_query (store, "SELECT id, covered_from, covered_until FROM ci_jobs WHERE source = ? AND name = ?",
                DB_TEXT (source), DB_TEXT (listing));
  *out_state = db_next (row) ? (ListingState){ db_int (row, 0), db_int (row, 1), db_int (row, 2) }
                             : (ListingState){ 0 };
  return db_finish (row, error)
         && (out_state->id != 0
             || db_get_int (store, &out_state->id, error,
                            "INSERT INTO ci_jobs (source, name) VALUES (?, ?)"
                            " ON CONFLICT DO UPDATE SET name = name RETURNING id",
                            DB_TEXT (source), DB_TEXT (listing)));
}

gboolean
store_listing_set (Store *store, const ListingState *state, GError **error)
{
  return db_run (store, error, "UPDATE ci_jobs SET covered_from = ?, covered_until = ? WHERE id = ?",
                 DB_INT (state->covered_from), DB_INT (state->covered_until), DB_INT (state->id));
}

GHashTable *
store_builds_get (Store *store, gint64 listing, GError **error)
{
  g_autoptr (GHashTable) builds = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (Query) row =
      db_query (store, "SELECT key, started, finished, check_at, faults FROM ci_builds WHERE job = ?",
                DB_INT (listing));
  while (db_next (row))
    {
      BuildState state = { db_int (row, 1), db_int (row, 2), db_int (row, 3), db_int (row, 4) };
      g_hash_table_insert (builds, g_strdup (db_text (row, 0)), g_memdup2 (&state, sizeof state));
    }
  return db_finish (row, error) ? g_steal_pointer (&builds) : NULL;
}

gboolean
store_build_set (Store *store, gint64 listing, const char *key, const BuildState *state, gint64 now,
                 GError **error)
{
  return db_run (store, error,
                 "REPLACE INTO ci_builds (job, key, started, finished, check_at, faults, looked_at)"
                 " VALUES (?, ?, ?, ?, ?, ?, ?)",
                 DB_INT (listing), DB_TEXT (key), DB_INT (state->started), DB_INT (state->finished),
                 DB_INT (state->check_at), DB_INT (state->faults), DB_INT (now));
}
