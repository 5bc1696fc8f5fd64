#include "bot/ports/store_collect.h"

#include "db/db.h"
#include "db/frame.h"
#include "db/run_add.h"
#include "db/tally_run.h"
#include "db/tests.h"
#include "db/text_pack.h"

typedef struct
{
  Failure failure; /* without its text */
  GBytes *text;
} PackedFailure;

struct RunContent
{
  GArray *failures;
  QuietCases *quiet;
  GPtrArray *texts;
  gint64 bytes;
};

static void
packed_failure_clear (gpointer data)
{
  PackedFailure *packed = data;
  g_free (packed->failure.test);
  g_free (packed->failure.suite);
  g_free (packed->failure.file);
  g_bytes_unref (packed->text);
}

static PackedFailure
pack_failure (const Failure *failure)
{
  PackedFailure packed = { *failure };
  packed.failure.test = g_strdup (failure->test);
  packed.failure.suite = g_strdup (failure->suite);
  packed.failure.file = g_strdup (failure->file);
  packed.failure.text = NULL;
  packed.text = frame_pack (failure->text, strlen (failure->text));
  return packed;
}

RunContent *
run_content_new (GPtrArray *failures)
{
  RunContent *content = g_new0 (RunContent, 1);
  content->failures = g_array_new (FALSE, FALSE, sizeof (PackedFailure));
  g_array_set_clear_func (content->failures, packed_failure_clear);
  content->texts = g_ptr_array_new_with_free_func ((GDestroyNotify)text_pack_free);

  for (guint i = 0; i < failures->len; i++)
    {
      PackedFailure packed = pack_failure (failures->pdata[i]);
      g_array_append_val (content->failures, packed);
    }
  return content;
}

void
run_content_free (RunContent *content)
{
  g_array_unref (content->failures);
  g_ptr_array_unref (content->texts);
  quiet_cases_free (content->quiet);
  g_free (content);
}

void
run_content_add_text (RunContent *content, TextPack *pack, gint64 bytes)
{
  g_ptr_array_add (content->texts, pack);
  content->bytes += bytes;
}

void
run_content_set_quiet (RunContent *content, QuietCases *quiet)
{
  quiet_cases_free (content->quiet);
  content->quiet = quiet;
}

const QuietCases *
run_content_quiet (const RunContent *content)
{
  return content->quiet;
}

void
run_content_take_rest (RunContent *content, RunContent *from)
{
  run_content_set_quiet (content, g_steal_pointer (&from->quiet));
  for (guint i = 0; i < from->texts->len;)
    {
      const TextFile *file = text_pack_file (from->texts->pdata[i]);
      if (file->kind == TEXT_LOG)
        run_content_add_text (content, g_ptr_array_steal_index (from->texts, i), file->bytes);
      else
        i++;
    }
}

gint64
run_content_bytes (const RunContent *content)
{
  return content->bytes + (content->quiet ? (gint64)content->quiet->names->len : 0);
}

/* Equal variants must be equal text, since runs are grouped by it. */
static json_object *
sorted_variants (const Run *run)
{
  g_autoptr (GList) keys = NULL;
  json_object_object_foreach (run->variants, key, value)
    if (value != NULL)
      keys = g_list_insert_sorted (keys, key, (GCompareFunc)strcmp);

  json_object *sorted = json_object_new_object ();
  for (GList *each = keys; each != NULL; each = each->next)
    json_put_string (sorted, each->data, run_variant (run, each->data));
  return sorted;
}

static gboolean
insert_run (Store *store, Run *run, const char *fingerprint, GError **error)
{
  g_autoptr (json_object) variants = sorted_variants (run);
  if (!db_run (
          store, error,
          "INSERT INTO runs (source, job, build, url, kind, result, started, finished, payload, from_payload,"
          " repository, release, variants, tests, has_logs, partial, problems, fingerprint, branch,"
          " pull_request)"
          " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ifnull (?, ''), ?, ?, ?, ?, ?, ?, ?, ?)",
          DB_TEXT (run->source), DB_TEXT (run->job), DB_TEXT (run->build), DB_TEXT (run->url),
          DB_TEXT (run_kind_name (run->kind)), DB_TEXT (run_result_name (run->result)), DB_INT (run->started),
          DB_INT (run->finished), DB_TEXT (run->payload), DB_TEXT (run->from_payload),
          DB_TEXT (run->repository), DB_TEXT (run_variant (run, VARIANT_RELEASE)),
          DB_TEXT (json_format (variants)), DB_INT (run->tests), DB_INT (run->has_logs),
          DB_INT (run->partial), DB_TEXT (run->problems), DB_TEXT (fingerprint), DB_TEXT (run->branch),
          DB_INT (run->pull_request)))
    return FALSE;
  run->id = db_last_id (store);
  return db_tally_run (store, run, error);
}

static gboolean
insert_failure (Store *store, RunId run, const PackedFailure *packed, GError **error)
{
  const Failure *failure = &packed->failure;
  TestId test = 0;
  return tests_add (store, failure->test, &test, error)
         && db_run (store, error,
                    "INSERT INTO failures (run, test, suite, file, duration, flake, informing, wrapper, text)"
                    " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    DB_INT (run), DB_INT (test), DB_TEXT (failure->suite), DB_TEXT (failure->file),
                    DB_REAL (failure->duration), DB_INT (failure->flake), DB_INT (failure->informing),
                    DB_INT (failure->wrapper), DB_FRAME (packed->text));
}

/* Looks before it deletes, since a DELETE opens every table that hangs on runs. */
static gboolean
delete_earlier (Store *store, const Run *run, GError **error)
{
  RunId earlier = 0;
  return db_get_int (store, &earlier, error, "SELECT id FROM runs WHERE job = ? AND build = ?",
                     DB_TEXT (run->job), DB_TEXT (run->build))
         && (earlier == 0 || db_run (store, error, "DELETE FROM runs WHERE id = ?", DB_INT (earlier)));
}

gboolean
run_add (Store *store, Run *run, RunContent *content, const char *fingerprint, RunId grown_from,
         GError **error)
{
  if (!delete_earlier (store, run, error) || !insert_run (store, run, fingerprint, error))
    return FALSE;

  for (guint i = 0; i < content->failures->len; i++)
    if (!insert_failure (store, run->id, &g_array_index (content->failures, PackedFailure, i), error))
      return FALSE;
  for (guint i = 0; i < content->texts->len; i++)
    if (!store_text_add (store, run->id, content->texts->pdata[i], error))
      return FALSE;
  return test_results_add (store, run, content->quiet, grown_from, error);
}

gboolean
store_run_add (Store *store, Run *run, RunContent *content, const char *fingerprint, GError **error)
{
  return run_add (store, run, content, fingerprint, 0, error);
}

json_object *
store_run_origin (Store *store, const char *job, const char *build, GError **error)
{
  g_autoptr (json_object) rows = db_rows (
      store, error,
      "SELECT id, source, fingerprint, has_logs AS \"has_logs:bool\" FROM runs WHERE job = ? AND build = ?",
      DB_TEXT (job), DB_TEXT (build));
  if (rows == NULL)
    return NULL;
  return json_length (rows) > 0 ? json_object_get (json_at (rows, 0)) : json_object_new_object ();
}

gboolean
store_count_samples (Store *store, const char *job, gint64 limit, gint64 *out_count, GError **error)
{
  return db_get_int (
      store, out_count, error,
      "SELECT count (*) FROM (SELECT 1 FROM runs WHERE job = ? AND result = 'success' AND has_logs LIMIT ?)",
      DB_TEXT (job), DB_INT (limit));
}
