#include "bot/ports/store_collect.h"

#include "db/db.h"
#include "db/tests.h"

gboolean
store_runs_delete (Store *store, gint64 cutoff, int limit, gint64 *out_count, GError **error)
{
  /* Looks first, so that a pass with nothing to delete does not take the write lock. */
  return db_get_int (store, out_count, error,
                     "SELECT count (*) FROM (SELECT 1 FROM runs WHERE finished <= ? LIMIT ?)",
                     DB_INT (cutoff), DB_INT (limit))
         && (*out_count == 0
             || db_run (store, error,
                        "DELETE FROM runs WHERE id IN (SELECT id FROM runs WHERE finished <= ? ORDER BY "
                        "finished LIMIT ?)",
                        DB_INT (cutoff), DB_INT (limit)));
}

gboolean
store_runs_tidy (Store *store, gint64 cutoff, GError **error)
{
  /* A build whose run is gone becomes due, so that it is read again if `retention` and `backfill` grow. */
  g_autoptr (Transaction) transaction = store_begin (store, error);
  return transaction != NULL && tests_delete_unused (store, error)
         && db_run (store, error,
                    "DELETE FROM rosters WHERE id NOT IN (SELECT roster FROM run_parts WHERE roster > 0)")
         && db_run (store, error, "DELETE FROM ci_builds WHERE looked_at <= ?", DB_INT (cutoff))
         && db_run (store, error,
                    "UPDATE ci_builds SET check_at = ?1 WHERE finished BETWEEN 1 AND ?2 AND check_at != ?1",
                    DB_INT (CHECK_NEXT_PASS), DB_INT (cutoff))
         && store_commit (transaction, error);
}

gboolean
store_shrink (Store *store, gint64 max_bytes, gint64 *out_bytes, GError **error)
{
  gint64 page_size = 0;
  gint64 pages = 0;
  if (!db_get_int (store, &page_size, error, "PRAGMA page_size")
      || !db_get_int (store, &pages, error, "PRAGMA freelist_count"))
    return FALSE;

  pages = MIN (pages, max_bytes / page_size);
  *out_bytes = pages * page_size;
  /* The file itself gets shorter at the checkpoint. */
  g_autofree char *sql = g_strdup_printf (
      "PRAGMA incremental_vacuum (%" G_GINT64_FORMAT "); PRAGMA wal_checkpoint (PASSIVE)", pages);
  return pages == 0 || db_script (store, sql, error);
}
