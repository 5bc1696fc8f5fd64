#include "bot/collect/ingest.h"

#include "bot/commands/command.h"
#include "bot/ports/store_runs.h"
#include "bot/util/error.h"

static const char *const outcome_names[] = { "stored", "updated", "unchanged" };

static gboolean
is_number (const char *text)
{
  return *text != '\0' && text[strspn (text, G_CSET_DIGITS)] == '\0';
}

/* Adds the runs in the folder of a job, which holds nothing but folders with numbers for names. */
static gboolean
add_job_folder (const char *path, GPtrArray *folders)
{
  g_autoptr (GDir) directory = g_dir_open (path, 0, NULL);
  g_autoptr (GList) runs = NULL;
  gboolean is_job = directory != NULL;
  for (const char *name; directory != NULL && (name = g_dir_read_name (directory)) != NULL;)
    if (is_number (name))
      runs = g_list_prepend (runs, g_build_filename (path, name, NULL));
    else
      is_job &= *name == '.' || g_str_equal (name, "latest-build.txt");

  runs = g_list_sort (runs, (GCompareFunc)strcmp);
  for (GList *run = runs; run != NULL; run = run->next)
    if (is_job)
      g_ptr_array_add (folders, run->data);
    else
      g_free (run->data);
  return is_job && runs != NULL;
}

/* The folders that are a run each, or NULL when all of @paths together are one. */
static GPtrArray *
find_run_folders (char *const *paths, const char *id)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  for (; *paths != NULL; paths++)
    {
      if (id != NULL || !g_file_test (*paths, G_FILE_TEST_IS_DIR))
        return NULL;
      g_autofree char *path = g_canonicalize_filename (*paths, NULL);
      if (!add_job_folder (path, folders))
        g_ptr_array_add (folders, g_steal_pointer (&path));
    }
  return g_steal_pointer (&folders);
}

static gboolean
ingest_one (Bot *bot, const Ingest *request, json_object *runs, GError **error)
{
  if (request->job == NULL)
    return fail_with (error, ERROR_USAGE, "give --job NAME; only a folder JOB/NUMBER names its own job");

  IngestOutcome outcome;
  g_autoptr (Run) run = ingest_run (bot, request, &outcome, error);
  g_autoptr (GPtrArray) failures = run ? store_run_failures (bot->store, run->id, error) : NULL;
  if (failures == NULL)
    return FALSE;

  int hard = 0;
  int flakes = 0;
  for (guint i = 0; i < failures->len; i++)
    {
      hard += failure_is_hard (failures->pdata[i]);
      flakes += ((Failure *)failures->pdata[i])->flake;
    }
  json_object *shown = run_to_json (run);
  json_put_string (shown, "outcome", outcome_names[outcome]);
  json_put_int (shown, "failed", hard);
  json_put_int (shown, "flakes", flakes);
  json_put_bool (shown, "expired",
                 bot->config->retention > 0 && run->finished <= bot->now - bot->config->retention);
  json_append (runs, shown);
  return TRUE;
}

static gboolean
ingest_folder (Bot *bot, Ingest request, char *folder, json_object *runs, GError **error)
{
  g_autofree char *name = g_path_get_basename (folder);
  g_autofree char *parent = g_path_get_dirname (folder);
  g_autofree char *parent_name = g_path_get_basename (parent);
  char *paths[] = { folder, NULL };
  request.paths = paths;
  if (is_number (name))
    {
      request.build = name;
      request.job = request.job ? request.job : parent_name;
    }
  return ingest_one (bot, &request, runs, error);
}

static gboolean
ingest_folders (Bot *bot, const Ingest *request, GPtrArray *folders, json_object *result, GError **error)
{
  json_object *runs = json_get (result, "runs");
  if (folders->len == 1)
    return ingest_folder (bot, *request, folders->pdata[0], runs, error);

  for (guint i = 0; i < folders->len; i++)
    {
      g_autoptr (GError) fault = NULL;
      bot_progress (bot, "ingest", i, folders->len);
      if (ingest_folder (bot, *request, folders->pdata[i], runs, &fault))
        continue;
      json_object *refused = json_append_object (json_get (result, "errors"));
      json_put_string (refused, "path", folders->pdata[i]);
      json_put_string (refused, "message", fault->message);
    }
  return TRUE;
}

static json_object *
ingest_command (Bot *bot, json_object *args, GError **error)
{
  g_auto (GStrv) paths = json_get_strings (args, "path");
  g_autoptr (json_object) variants = json_object_new_object ();
  Ingest request = {
    .paths = paths,
    .started = json_get_int (args, "started"),
    .finished = json_get_int (args, "finished"),
    .variants = variants,
  };
  if (!ingest_read_fields (args, &request, error))
    return NULL;

  g_autoptr (json_object) result = json_object_new_object ();
  json_object *runs = json_put_array (result, "runs");
  json_object *errors = json_put_array (result, "errors");
  g_autoptr (GPtrArray) folders = find_run_folders (paths, request.build);
  if (folders ? !ingest_folders (bot, &request, folders, result, error)
              : !ingest_one (bot, &request, runs, error))
    return NULL;
  json_put_bool (result, "ok", json_length (errors) == 0);
  return g_steal_pointer (&result);
}

static const Param params[] = {
  { "path", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_MANY | PARAM_LOCAL },
  { "job", PARAM_TEXT },
  { "id", PARAM_TEXT },
  { "result", PARAM_TEXT },
  { "kind", PARAM_TEXT },
  { "url", PARAM_TEXT },
  { "payload", PARAM_TEXT },
  { "from_payload", PARAM_TEXT },
  { "repository", PARAM_TEXT },
  { "commit", PARAM_TEXT },
  { "branch", PARAM_TEXT },
  { "pull_request", PARAM_TEXT },
  { "started", PARAM_TIME },
  { "finished", PARAM_TIME },
  { "variant", PARAM_TEXT, PARAM_MANY },
  { 0 },
};
const Command command_ingest = { "ingest", ingest_command, params, COMMAND_WRITES | COMMAND_LOCAL };
