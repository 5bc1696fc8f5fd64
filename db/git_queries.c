/* The queries to git that wait for a pass that may fetch. */
#include "bot/ports/store_changes.h"
#include "db/db.h"

#define SAME_QUERY "kind = ? AND repository = ? AND subject = ? AND base = ?"
#define QUERY_VALUES(query)                                                                                  \
  DB_INT ((query)->kind), DB_TEXT ((query)->repository), DB_TEXT ((query)->subject),                         \
      DB_TEXT ((query)->base != NULL ? (query)->base : "")

/* Looks first, so that a page with a gap does not take the write lock each time. */
gboolean
store_git_query_defer (Store *store, const GitQuery *query, gint64 now, GError **error)
{
  gint64 known = 0;
  if (!db_get_int (store, &known, error, "SELECT 1 FROM git_queries WHERE " SAME_QUERY, QUERY_VALUES (query)))
    return FALSE;
  return known
         || db_run (store, error, "INSERT OR IGNORE INTO git_queries VALUES (?, ?, ?, ?, ?)",
                    QUERY_VALUES (query), DB_INT (now));
}

gboolean
store_git_queries_deferred (Store *store, gint64 since, GitQueries *queries, GError **error)
{
  gboolean has_old = FALSE;
  g_autoptr (Query) row = db_query (
      store, "SELECT kind, repository, subject, base, deferred FROM git_queries ORDER BY repository");
  while (db_next (row))
    if (db_int (row, 4) < since)
      has_old = TRUE;
    else
      git_queries_ask (queries,
                       (GitQuery){ db_int (row, 0), db_text (row, 1), db_text (row, 2), db_text (row, 3) });
  if (!db_finish (row, error))
    return FALSE;
  return !has_old || db_run (store, error, "DELETE FROM git_queries WHERE deferred < ?", DB_INT (since));
}

gboolean
store_git_query_answered (Store *store, const GitQuery *query, GError **error)
{
  return db_run (store, error, "UPDATE payloads_revision SET revision = revision + 1")
         && db_run (store, error, "DELETE FROM git_queries WHERE " SAME_QUERY, QUERY_VALUES (query));
}
