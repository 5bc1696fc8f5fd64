#include "bot/collect/ingest.h"

#include "bot/collect/shards.h"
#include "bot/model/revision.h"
#include "bot/ports/store_runs.h"
#include "bot/read/file_kind.h"
#include "bot/read/file_reader.h"
#include "bot/read/run_files.h"
#include "bot/read/run_secrets.h"
#include "bot/read/variants.h"
#include "bot/util/error.h"
#include "bot/util/glob.h"
#include "bot/util/text.h"

#include <zlib.h>

#define DIGEST_ID_DIGITS 12

static gboolean
check_name (const char *what, const char *name, GError **error)
{
  g_autofree char *line = name ? text_one_line (name) : NULL;
  if (name != NULL && (*name == '\0' || strlen (name) > INGEST_MAX_NAME || !g_str_equal (line, name)))
    return fail_with (error, ERROR_USAGE, "the %s must be one trimmed line of 1 to %d bytes", what,
                      INGEST_MAX_NAME);
  return TRUE;
}

static gboolean
check_request (const Ingest *request, GError **error)
{
  if (request->job == NULL)
    return fail_with (error, ERROR_USAGE, "the run needs the name of its job");
  if (request->build != NULL && strchr (request->build, '/') != NULL)
    return fail_with (error, ERROR_USAGE, "a run's id cannot hold a slash");
  if (request->commit != NULL && request->payload != NULL)
    return fail_with (error, ERROR_USAGE, "a run tests a commit or a payload; give one of the two");
  return check_name ("job", request->job, error) && check_name ("id", request->build, error)
         && check_name ("payload", request->payload, error)
         && check_name ("payload it upgraded from", request->from_payload, error)
         && check_name ("repository", request->repository, error);
}

/* The last part of @path, unless another of @paths ends the same way. */
static char *
name_among (const char *path, char *const *paths)
{
  g_autofree char *name = g_path_get_basename (path);
  for (; *paths != NULL; paths++)
    {
      g_autofree char *other = g_path_get_basename (*paths);
      if (*paths != path && g_str_equal (other, name))
        return g_strdup (path + strspn (path, "./"));
    }
  return g_steal_pointer (&name);
}

static GPtrArray *
list_files (const Ingest *request, GError **error)
{
  g_autoptr (GPtrArray) files = request->files ? g_ptr_array_ref (request->files) : run_files_new ();
  for (char *const *path = request->paths; path != NULL && *path != NULL; path++)
    {
      gboolean is_whole_run = request->paths[1] == NULL && g_file_test (*path, G_FILE_TEST_IS_DIR);
      g_autofree char *name = is_whole_run ? g_strdup ("") : name_among (*path, request->paths);
      if (!run_files_add_path (files, *path, name, error))
        return NULL;
    }

  for (guint i = 0; i < files->len; i++)
    run_file_recognise (files->pdata[i]);
  if (files->len == 0)
    return fail_null_with (error, ERROR_USAGE, "there is no file to read");
  return g_steal_pointer (&files);
}

static void
replace_text (char **field, const char *value)
{
  if (value == NULL)
    return;
  g_free (*field);
  *field = g_strdup (value);
}

static gboolean
apply_variants (json_object *variants, Run *run, GError **error)
{
  if (!json_object_is_type (variants, json_type_object))
    return TRUE;
  json_object_object_foreach (variants, key, value)
    {
      const char *text = value ? json_object_get_string (value) : "";
      if (!check_name ("name of a variant", key, error) || !check_name ("value of a variant", text, error))
        return FALSE;
      json_put_string (run->variants, key, text);
    }
  return TRUE;
}

static gboolean
apply_revision (const Ingest *request, Run *run, GError **error)
{
  RunKind kind = run->kind;
  if (!run_set_commit (run, request->commit, error) || !run_set_branch (run, request->branch, error)
      || !check_name ("branch", run->branch, error)
      || !run_set_pull_request (run, request->pull_request, error))
    return FALSE;
  if (request->kind != NULL && run->kind != kind)
    return fail_with (error, ERROR_USAGE, "a pull request's run is a presubmit, not %s; leave the kind out",
                      run_kind_name (kind));
  return TRUE;
}

static gboolean
apply_request (const Ingest *request, Run *run, GError **error)
{
  if (request->result != NULL && !run_result_parse (request->result, &run->result))
    return fail_with (error, ERROR_USAGE, "'%s' is no result; use success, failure, aborted or error",
                      request->result);
  if (request->kind != NULL && !run_kind_parse (request->kind, &run->kind))
    return fail_with (error, ERROR_USAGE, "'%s' is no kind; use periodic, postsubmit, presubmit or aggregate",
                      request->kind);
  if (request->url != NULL && !run_set_url (run, request->url))
    return fail_with (error, ERROR_USAGE, "the run's url must be a valid http:// or https:// address");

  if (request->payload != NULL)
    g_clear_pointer (&run->repository, g_free);
  replace_text (&run->payload, request->payload);
  replace_text (&run->from_payload, request->from_payload);
  replace_text (&run->repository, request->repository);
  run->started = request->started ? request->started : run->started;
  run->finished = request->finished ? request->finished : run->finished;
  if (run->finished != 0 && run->started > run->finished)
    return fail_with (error, ERROR_USAGE, "the run cannot start after it finished");
  return apply_revision (request, run, error) && apply_variants (request->variants, run, error);
}

/* CRC-32, which is several times as fast as a digest on gigabytes of logs. */
static guint32
sum_content (const RunFile *file)
{
  guint32 sum = 0;
  g_autoptr (FileReader) reader =
      file->size <= FILE_MAX_BYTES ? file_reader_of (packed_file_open (file, NULL)) : NULL;
  for (const GString *piece; reader != NULL && (piece = file_reader_next (reader, NULL)) != NULL;)
    sum = crc32 (sum, (const Bytef *)piece->str, piece->len);
  return sum;
}

/* Of the files' content and of all that was said about the run, since pushed files are new copies every time.
 * For that reason each file's version becomes its checksum. */
static char *
digest_run (const LogsConfig *config, const Run *run, GPtrArray *files)
{
  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_MD5);
  g_autoptr (json_object) facts = run_to_json (run);
  g_checksum_update (digest, (const guchar *)json_format (facts), -1);
  run_files_sort (files);
  for (guint i = 0; i < files->len; i++)
    {
      RunFile *file = files->pdata[i];
      guint32 sum = run_file_is_read (config, file) ? sum_content (file) : 0;
      file->version = sum;
      g_checksum_update (digest, (const guchar *)&sum, sizeof sum);
    }
  return g_strdup (g_checksum_get_string (digest));
}

/* One request on its way into the store. */
typedef struct
{
  const Ingest *request;
  Run *run;
  gboolean has_result; /* for any of the run's parts */
  const char *digest;
  gboolean needs_result; /* a report came without one */
  RunReading reading;
  RunContent *content;
} Arrival;

static gboolean
settle_result (const Arrival *arrival, GError **error)
{
  Run *run = arrival->run;
  if (!arrival->has_result && arrival->reading.reports == 0 && !run->partial)
    return fail_with (error, ERROR_USAGE, "no test report is among the files, so give the run's result");
  /* Some runners write an empty report when the tests do not compile. */
  if (!arrival->has_result && run->tests == 0 && !run->partial)
    return fail_with (error, ERROR_USAGE, "the reports hold no test that ran, so give the run's result");

  if (arrival->needs_result && arrival->reading.has_hard_failure)
    run->result = RUN_FAILURE;
  else if (arrival->needs_result && run->partial)
    run->result = shards_worse (run->result, RUN_ERROR);
  return TRUE;
}

/* What is not said again about a run still holds. */
static void
inherit (const Arrival *arrival, const Run *earlier, gboolean keeps_parts)
{
  Run *run = arrival->run;
  replace_text (&run->url, run->url ? NULL : earlier->url);
  replace_text (&run->repository,
                run->repository || (run->payload && g_strcmp0 (run->payload, earlier->payload) != 0)
                    ? NULL
                    : earlier->repository);
  replace_text (&run->payload, run->payload ? NULL : earlier->payload);
  replace_text (&run->from_payload, run->from_payload ? NULL : earlier->from_payload);
  replace_text (&run->branch, run->branch ? NULL : earlier->branch);
  if (arrival->request->kind == NULL && run->kind == RUN_PERIODIC)
    run->kind = earlier->kind;
  if (run->pull_request == 0 && run->kind == earlier->kind)
    run->pull_request = earlier->pull_request;
  if (earlier->started != 0 && (run->started == 0 || (keeps_parts && earlier->started < run->started)))
    run->started = earlier->started;
  if (run->finished == 0 || (keeps_parts && earlier->finished > run->finished))
    run->finished = MAX (earlier->finished, run->started);
}

/* Works the run out again from the parts that are @kept and those that have arrived. */
static void
combine (Arrival *arrival, const Run *earlier, GPtrArray *kept)
{
  Run *run = arrival->run;
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  g_ptr_array_extend (parts, kept, NULL, NULL);
  g_ptr_array_extend (parts, arrival->reading.parts, NULL, NULL);
  shards_variants (parts, run);
  arrival->has_result |= shards_result (parts, run);
  arrival->needs_result = !arrival->has_result;
  gboolean is_recovered = FALSE;
  for (guint i = 0; i < parts->len; i++)
    {
      const RunPart *part = parts->pdata[i];
      arrival->needs_result |= !part->has_result && (part->cases != NULL || part->partial);
      is_recovered |= part->origin == NULL;
    }

  g_clear_pointer (&run->problems, g_free);
  RunReading replay = { arrival->reading.config,
                        .lacks_result = arrival->needs_result && run->result != RUN_FAILURE };
  g_autoptr (RunContent) arrived = arrival->content;
  arrival->content = run_files_replay (&replay, parts, run);
  run_content_take_rest (arrival->content, arrived);
  arrival->reading.reports = replay.reports;
  arrival->reading.has_hard_failure = replay.has_hard_failure;
  if (is_recovered)
    run->tests = MAX (run->tests, earlier->tests);
}

/* Shards may arrive at the same moment, so what is there is looked up under the lock. */
static gboolean
store_arrival (Bot *bot, Arrival *arrival, IngestOutcome *out_outcome, GError **error)
{
  Run *run = arrival->run;
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  g_autoptr (json_object) origin =
      transaction ? store_run_origin (bot->store, run->job, run->build, error) : NULL;
  if (origin == NULL)
    return FALSE;

  RunId earlier_id = json_get_int (origin, "id");
  g_autoptr (Run) earlier = earlier_id ? store_run_get (bot->store, earlier_id, error) : NULL;
  g_autoptr (GPtrArray) kept =
      earlier ? shards_keep (bot->store, &bot->config->logs, earlier, arrival->reading.parts, error)
              : run_parts_new ();
  if (kept == NULL || (earlier_id != 0 && earlier == NULL))
    return FALSE;
  if (earlier != NULL)
    inherit (arrival, earlier, kept->len > 0);
  if (earlier != NULL && kept->len > 0)
    combine (arrival, earlier, kept);

  g_autoptr (VariantRules) variants = variant_rules_new (bot->config->variants);
  run_take_release_from_branch (run);
  variant_rules_apply (variants, run);
  if (run->finished == 0)
    run->finished = bot->now;
  *out_outcome = earlier != NULL ? INGEST_UPDATED : INGEST_STORED;
  return settle_result (arrival, error)
         && store_run_add_parts (bot->store, run, arrival->content, arrival->digest, earlier_id, kept,
                                 arrival->reading.parts, error)
         && store_commit (transaction, error);
}

static gboolean
read_and_store (Bot *bot, Arrival *arrival, GPtrArray *files, IngestOutcome *out_outcome, GError **error)
{
  g_autoptr (GPtrArray) parts = run_parts_new ();
  arrival->needs_result = !arrival->has_result;
  arrival->reading =
      (RunReading){ &bot->config->logs, NULL, files, LOGS_ALL, .lacks_result = arrival->needs_result,
                    .parts = parts };
  arrival->content = run_files_read (&arrival->reading, arrival->run, error);
  if (arrival->content == NULL)
    return FALSE;

  for (guint i = 0; i < parts->len; i++)
    {
      RunPart *part = parts->pdata[i];
      part->has_result = arrival->has_result;
      part->result = arrival->run->result;
      json_merge (part->variants, arrival->run->variants);
    }
  gboolean stored = store_arrival (bot, arrival, out_outcome, error);
  run_content_free (arrival->content);
  return stored;
}

Run *
ingest_run (Bot *bot, const Ingest *request, IngestOutcome *out_outcome, GError **error)
{
  g_autoptr (GPtrArray) files = check_request (request, error) ? list_files (request, error) : NULL;
  if (files == NULL)
    return NULL;

  g_autoptr (Run) run = run_new (INGEST_SOURCE, request->job, request->build ? request->build : "");
  if (request->files != NULL)
    ci_describe_files (files, run);
  else
    ci_describe_folder (request->paths[0], run);
  gboolean has_result = request->result != NULL || run->finished != 0;
  if (glob_find (bot->config->logs.aggregates, run->job) >= 0)
    run->kind = RUN_AGGREGATE;
  if (!apply_request (request, run, error))
    return NULL;

  run_redact (run);
  g_autofree char *digest = digest_run (&bot->config->logs, run, files);
  g_autofree char *digest_id = g_strndup (digest, DIGEST_ID_DIGITS);
  replace_text (&run->build, request->build ? NULL : digest_id);
  g_autoptr (json_object) origin = store_run_origin (bot->store, run->job, run->build, error);
  if (origin == NULL)
    return NULL;

  *out_outcome = INGEST_UNCHANGED;
  if (g_strcmp0 (json_get_string (origin, "fingerprint"), digest) == 0)
    return store_run_get (bot->store, json_get_int (origin, "id"), error);

  Arrival arrival = { request, run, has_result, digest };
  return read_and_store (bot, &arrival, files, out_outcome, error) ? g_steal_pointer (&run) : NULL;
}

/* A CI system's variable is empty where it does not apply. */
static const char *
field_if_set (json_object *fields, const char *name)
{
  const char *text = json_get_string (fields, name);
  return text != NULL && *text != '\0' ? text : NULL;
}

gboolean
ingest_read_fields (json_object *fields, Ingest *request, GError **error)
{
  request->job = json_get_string (fields, "job");
  request->build = json_get_string (fields, "id");
  request->result = json_get_string (fields, "result");
  request->kind = json_get_string (fields, "kind");
  request->url = json_get_string (fields, "url");
  request->payload = json_get_string (fields, "payload");
  request->from_payload = json_get_string (fields, "from_payload");
  request->repository = json_get_string (fields, "repository");
  request->commit = field_if_set (fields, "commit");
  request->branch = field_if_set (fields, "branch");
  request->pull_request = field_if_set (fields, "pull_request");

  g_auto (GStrv) pairs = json_get_strings (fields, "variant");
  for (char **pair = pairs; *pair != NULL; pair++)
    {
      g_auto (GStrv) parts = g_strsplit (*pair, "=", 2);
      if (g_strv_length (parts) < 2)
        return fail_with (error, ERROR_USAGE, "variant takes NAME=VALUE, such as platform=aws, not '%s'",
                          *pair);
      json_put_string (request->variants, g_strstrip (parts[0]), g_strstrip (parts[1]));
    }
  return TRUE;
}
