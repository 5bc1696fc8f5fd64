#include "bot/ports/store_search.h"

#include "db/db.h"

gboolean
store_search_runs (Store *store, const RunFilter *filter, SearchRunFunc func, gpointer data, GError **error)
{
  g_autoptr (Query) query =
      db_query (store,
                "SELECT id, job, result FROM runs WHERE finished > ?1 AND finished <= ?2"
                " AND (?3 IS NULL OR job = ?3 OR job GLOB ?3) ORDER BY finished DESC",
                DB_INT (filter->since), DB_INT (filter->until), DB_TEXT (filter->job));
  while (db_next (query))
    {
      RunResult result = RUN_ERROR;
      run_result_parse (db_text (query, 2), &result);
      if (!func (db_int (query, 0), db_text (query, 1), result, data))
        break;
    }
  return db_finish (query, error);
}

gboolean
store_search_bugs (Store *store, gint64 until, SearchBugFunc func, gpointer data, GError **error)
{
  g_autoptr (Query) bugs = db_query (
      store, "SELECT id, summary FROM bugs WHERE accessible ORDER BY is_open DESC, changed DESC, id DESC");
  for (gboolean going = TRUE; going && db_next (bugs);)
    {
      BugId bug = db_int (bugs, 0);
      going = func (bug, -1, db_text (bugs, 1), data);
      g_autoptr (Query) comments = db_query (
          store, "SELECT number, text FROM bug_comments WHERE bug = ? AND created <= ? ORDER BY rowid",
          DB_INT (bug), DB_INT (until));
      while (going && db_next (comments))
        going = func (bug, db_int (comments, 0), db_text (comments, 1), data);
      if (!db_finish (comments, error))
        return FALSE;
    }
  return db_finish (bugs, error);
}
