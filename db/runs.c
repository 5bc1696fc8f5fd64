#include "bot/ports/store_runs.h"

#include "bot/util/error.h"
#include "db/db.h"

#include <zstd.h>

#define SELECT_RUNS                                                                                          \
  "SELECT id, source, job, build, url, kind, result, started, finished, payload, from_payload, repository,"  \
  " variants, tests, has_logs, partial, problems, branch, pull_request FROM runs "
#define SELECT_FAILURES                                                                                      \
  "SELECT f.id, f.run, f.test, t.name, f.suite, f.file, f.duration, f.flake, f.informing, f.wrapper, f.text" \
  " FROM failures f JOIN tests t ON t.id = f.test "

/* Far above what is ever written: a frame that claims more is damaged. */
#define MAX_TEXT_BYTES (16 << 20)

static Run *
run_from_row (Query *row)
{
  Run *run = run_new (db_text (row, 1), db_text (row, 2), db_text (row, 3));
  run->id = db_int (row, 0);
  run->url = g_strdup (db_text (row, 4));
  run_kind_parse (db_text (row, 5), &run->kind);
  run_result_parse (db_text (row, 6), &run->result);
  run->started = db_int (row, 7);
  run->finished = db_int (row, 8);
  run->payload = g_strdup (db_text (row, 9));
  run->from_payload = g_strdup (db_text (row, 10));
  run->repository = g_strdup (db_text (row, 11));
  g_autoptr (json_object) variants = json_parse (db_text (row, 12), -1, NULL);
  if (variants != NULL)
    json_merge (run->variants, variants);
  run->tests = db_int (row, 13);
  run->has_logs = db_int (row, 14);
  run->partial = db_int (row, 15);
  run->problems = g_strdup (db_text (row, 16));
  run->branch = g_strdup (db_text (row, 17));
  run->pull_request = db_int (row, 18);
  return run;
}

/* Takes over @taken. */
static GPtrArray *
read_runs (Query *taken, GError **error)
{
  g_autoptr (Query) query = taken;
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify)run_free);
  while (db_next (query))
    g_ptr_array_add (runs, run_from_row (query));
  return db_finish (query, error) ? g_steal_pointer (&runs) : NULL;
}

Run *
store_run_get (Store *store, RunId id, GError **error)
{
  g_autoptr (GPtrArray) runs = read_runs (db_query (store, SELECT_RUNS "WHERE id = ?", DB_INT (id)), error);
  if (runs != NULL && runs->len == 0)
    return fail_null_with (error, ERROR_NOT_FOUND, "there is no run %" G_GINT64_FORMAT, id);
  return runs ? g_ptr_array_steal_index (runs, 0) : NULL;
}

/* How well "/@path/" names @run: 0 for not at all, and more for a longer name. */
static gsize
fit (const Run *run, const char *path)
{
  g_autofree char *name = g_strconcat ("/", run->job, "/", run->build, "/", NULL);
  g_autofree char *url = run->url ? g_uri_unescape_string (run->url, NULL) : NULL;
  g_autofree char *page = url ? g_build_path ("/", "/", url, "/", NULL) : NULL;
  if (page != NULL && g_str_has_prefix (path, page))
    return strlen (page);
  return strstr (path, name) != NULL ? strlen (name) : 0;
}

static Run *
find_by_path (Store *store, const char *reference, GError **error)
{
  g_autofree char *bare = g_strndup (reference, strcspn (reference, "?#"));
  g_autofree char *plain = g_uri_unescape_string (bare, NULL);
  g_autofree char *path =
      g_build_path ("/", "/", plain && strstr (bare, "://") ? plain : reference, "/", NULL);
  g_auto (GStrv) parts = g_strsplit (path, "/", -1);
  g_autoptr (Run) best = NULL;
  for (char **part = parts; *part != NULL; part++)
    {
      g_autoptr (GPtrArray) runs =
          read_runs (db_query (store, SELECT_RUNS "WHERE build = ?", DB_TEXT (*part)), error);
      if (runs == NULL)
        return NULL;
      for (guint i = 0; i < runs->len; i++)
        if (fit (runs->pdata[i], path) > (best ? fit (best, path) : 0))
          {
            run_free (best);
            best = g_steal_pointer (&runs->pdata[i]);
          }
    }
  if (best == NULL)
    return fail_null_with (error, ERROR_NOT_FOUND, "no stored run is '%s'; `runs` lists them", bare);
  return g_steal_pointer (&best);
}

Run *
store_run_find (Store *store, const char *reference, GError **error)
{
  g_autoptr (GPtrArray) runs =
      read_runs (db_query (store, SELECT_RUNS "WHERE build = ? LIMIT 2", DB_TEXT (reference)), error);
  if (runs == NULL)
    return NULL;
  if (runs->len > 1)
    return fail_null_with (error, ERROR_USAGE, "several jobs have a build %s; name the job too, as in %s/%s",
                           reference, ((Run *)runs->pdata[0])->job, reference);
  return runs->len == 1 ? g_ptr_array_steal_index (runs, 0) : find_by_path (store, reference, error);
}

/* Conditions that are not wanted are left out, not made true, so that SQLite can choose an index. */
static Query *
query_filtered (Store *store, const char *select, const RunFilter *filter, const char *ending)
{
  const struct
  {
    gboolean wanted;
    const char *sql;
    DbValue value;
  } conditions[] = {
    { filter->after_id != 0, "id > ?", DB_INT (filter->after_id) },
    { filter->since != 0, "finished > ?", DB_INT (filter->since) },
    { filter->until != 0, "+finished <= ?", DB_INT (filter->until) },
    { filter->job != NULL, filter->job && strpbrk (filter->job, "*?[") ? "job GLOB ?" : "job = ?",
      DB_TEXT (filter->job) },
    { filter->payload != NULL, "payload = ?", DB_TEXT (filter->payload) },
    { filter->release != NULL, "release = ?", DB_TEXT (filter->release) },
    { filter->result != NULL, "result = ?", DB_TEXT (filter->result) },
    { filter->branch != NULL, "branch = ?", DB_TEXT (filter->branch) },
    { filter->without_presubmits, "kind != ?", DB_TEXT (run_kind_name (RUN_PRESUBMIT)) },
  };
  DbValue values[G_N_ELEMENTS (conditions) + 2] = { 0 };
  gsize count = 0;
  g_autoptr (GString) sql = g_string_new (select);
  for (gsize i = 0; i < G_N_ELEMENTS (conditions); i++)
    if (conditions[i].wanted)
      {
        g_string_append_printf (sql, "%s %s ", count == 0 ? "WHERE" : "AND", conditions[i].sql);
        values[count++] = conditions[i].value;
      }
  g_string_append_printf (sql, "%s LIMIT ?", ending);
  values[count] = DB_INT (filter->limit > 0 ? filter->limit : -1);
  return db_query_values (store, sql->str, values);
}

GPtrArray *
store_runs_list (Store *store, const RunFilter *filter, GError **error)
{
  const char *order =
      filter->by_id || filter->after_id != 0 ? "ORDER BY id" : "ORDER BY finished DESC, id DESC";
  return read_runs (query_filtered (store, SELECT_RUNS, filter, order), error);
}

static char *
unpack_text (Query *row, int column)
{
  gsize packed_size;
  gconstpointer packed = db_blob (row, column, &packed_size);
  unsigned long long size = packed_size > 0 ? ZSTD_getFrameContentSize (packed, packed_size) : 0;
  if (size > MAX_TEXT_BYTES)
    return NULL;

  g_autofree char *text = g_malloc0 (size + 1);
  return size == 0 || ZSTD_decompress (text, size, packed, packed_size) == size ? g_steal_pointer (&text)
                                                                                : NULL;
}

/* Takes over @taken. */
static GPtrArray *
read_failures (Query *taken, GError **error)
{
  g_autoptr (Query) row = taken;
  g_autoptr (GPtrArray) failures = g_ptr_array_new_with_free_func ((GDestroyNotify)failure_free);
  while (db_next (row))
    {
      Failure *failure = g_new (Failure, 1);
      *failure = (Failure){
        .id = db_int (row, 0),
        .run = db_int (row, 1),
        .test_id = db_int (row, 2),
        .test = g_strdup (db_text (row, 3)),
        .suite = g_strdup (db_text (row, 4)),
        .file = g_strdup (db_text (row, 5)),
        .duration = db_real (row, 6),
        .flake = db_int (row, 7),
        .informing = db_int (row, 8),
        .wrapper = db_int (row, 9),
        .text = unpack_text (row, 10),
      };
      g_ptr_array_add (failures, failure);
      if (failure->text == NULL)
        return fail_null (error, "the stored text of failure %" G_GINT64_FORMAT " is damaged", failure->id);
    }
  return db_finish (row, error) ? g_steal_pointer (&failures) : NULL;
}

GPtrArray *
store_run_failures (Store *store, RunId run, GError **error)
{
  return read_failures (db_query (store, SELECT_FAILURES "WHERE f.run = ? ORDER BY f.id", DB_INT (run)),
                        error);
}

Failure *
store_failure_get (Store *store, FailureId id, GError **error)
{
  g_autoptr (GPtrArray) found =
      read_failures (db_query (store, SELECT_FAILURES "WHERE f.id = ?", DB_INT (id)), error);
  if (found != NULL && found->len == 0)
    return fail_null_with (error, ERROR_NOT_FOUND, "there is no failure %" G_GINT64_FORMAT, id);
  return found ? g_ptr_array_steal_index (found, 0) : NULL;
}

static void
job_tally_free (gpointer data)
{
  JobTally *tally = data;
  g_free (tally->job);
  g_free (tally->source);
  json_object_put (tally->variants);
  g_free (tally);
}

GPtrArray *
store_job_tallies (Store *store, const RunFilter *filter, GError **error)
{
  /* Beside max (), SQLite takes the plain columns from the row that has the maximum. */
  g_autoptr (Query) row = query_filtered (
      store,
      "SELECT job, source, variants, sum (result = 'success'), sum (result = 'failure'), sum (result = "
      "'aborted'),"
      " sum (result = 'error'), sum (partial), max (finished), avg (finished - nullif (started, 0)) FROM "
      "runs ",
      filter, "GROUP BY job ORDER BY job");
  g_autoptr (GPtrArray) tallies = g_ptr_array_new_with_free_func (job_tally_free);
  while (db_next (row))
    {
      JobTally tally = {
        .job = g_strdup (db_text (row, 0)),
        .source = g_strdup (db_text (row, 1)),
        .variants = json_parse (db_text (row, 2), -1, NULL),
        .runs = { [RUN_SUCCESS] = db_int (row, 3),
                  [RUN_FAILURE] = db_int (row, 4),
                  [RUN_ABORTED] = db_int (row, 5),
                  [RUN_ERROR] = db_int (row, 6) },
        .partial = db_int (row, 7),
        .last_finished = db_int (row, 8),
        .mean_duration = db_int (row, 9),
      };
      g_ptr_array_add (tallies, g_memdup2 (&tally, sizeof tally));
    }
  return db_finish (row, error) ? g_steal_pointer (&tallies) : NULL;
}
