#include "bot/ports/store_search.h"

#include "db/db.h"

#define SINGLE_PASS_PAGES 64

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
store_run_has_flakes (Store *store, RunId run, gboolean *out_has_flakes, GError **error)
{
  gint64 found = 0;
  gboolean read = db_get_int (store, &found, error, "SELECT 1 FROM failures WHERE run = ? AND flake LIMIT 1",
                              DB_INT (run));
  *out_has_flakes = found != 0;
  return read;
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

json_object *
store_test_names_with (Store *store, const char *text, int limit, GError **error)
{
  return db_rows (store, error,
                  "SELECT name AS test FROM tests WHERE instr (lower (name), lower (?)) ORDER BY length "
                  "(name), name LIMIT ?",
                  DB_TEXT (text), DB_INT (limit));
}

json_object *
store_job_names_with (Store *store, const char *text, int limit, GError **error)
{
  return db_rows (store, error,
                  "SELECT job FROM (SELECT DISTINCT job FROM runs) WHERE instr (lower (job), lower (?)) "
                  "ORDER BY length (job), job LIMIT ?",
                  DB_TEXT (text), DB_INT (limit));
}

struct SinglePass
{
  Store *store;
  gint64 cache_size; /* as it was */
};

/* The size affects only speed, so a failure is left for the search itself to meet. */
static void
set_cache_size (Store *store, gint64 size)
{
  g_autofree char *sql = g_strdup_printf ("PRAGMA cache_size = %" G_GINT64_FORMAT, size);
  db_script (store, sql, NULL);
}

SinglePass *
store_single_pass (Store *store)
{
  SinglePass pass = { store };
  if (!db_get_int (store, &pass.cache_size, NULL, "SELECT cache_size FROM pragma_cache_size"))
    return NULL;
  set_cache_size (store, SINGLE_PASS_PAGES);
  return g_memdup2 (&pass, sizeof pass);
}

void
single_pass_free (SinglePass *pass)
{
  set_cache_size (pass->store, pass->cache_size);
  g_free (pass);
}
