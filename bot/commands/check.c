/* `check`: which of a run's failures are new. */
#include "bot/views/check.h"

#include "bot/collect/ingest.h"
#include "bot/commands/command.h"
#include "bot/match/links_lock.h"
#include "bot/match/match_runs.h"
#include "bot/ports/store_runs.h"
#include "bot/util/error.h"

#include <glib/gstdio.h>

#define UNNAMED_JOB "local"

static gboolean
describes_files (json_object *args)
{
  return json_object_object_length (args) > 1 || json_length (json_get (args, "run")) > 1;
}

static void
folder_remove (const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_unlink (path);
    }
  g_rmdir (folder);
}

/* The files are read as `ingest` reads them, into a store of their own in @folder. */
static json_object *
check_files_in (Bot *bot, json_object *args, const char *folder, GError **error)
{
  g_auto (GStrv) paths = json_get_strings (args, "run");
  g_autoptr (json_object) variants = json_object_new_object ();
  Ingest request = { .paths = paths, .variants = variants };
  if (!ingest_read_fields (args, &request, error))
    return NULL;
  request.job = request.job != NULL ? request.job : UNNAMED_JOB;

  g_autoptr (Store) store = store_open (folder, error);
  if (store == NULL)
    return NULL;
  Bot aside = *bot;
  aside.store = store;
  IngestOutcome outcome;
  g_autoptr (Run) run = ingest_run (&aside, &request, &outcome, error);
  return run != NULL ? check_view (bot, store, run, error) : NULL;
}

static json_object *
check_files (Bot *bot, json_object *args, GError **error)
{
  g_autofree char *folder = g_dir_make_tmp ("regbot-check-XXXXXX", error);
  if (folder == NULL)
    return NULL;
  json_object *view = check_files_in (bot, args, folder, error);
  folder_remove (folder);
  return view;
}

/* The service does this by itself. On the terminal, no `sync` need have come since `ingest`. */
static gboolean
catch_up (Bot *bot, GError **error)
{
  G_GNUC_UNUSED g_autoptr (LinksLock) lock = links_lock ();
  g_autoptr (json_object) summary = json_object_new_object ();
  return match_runs (bot, summary, error);
}

static gboolean
is_named (const Run *run, const char *reference)
{
  g_autofree char *name = g_strconcat (run->job, "/", run->build, NULL);
  return g_str_equal (name, reference);
}

static json_object *
check_run (Bot *bot, json_object *args, GError **error)
{
  gboolean is_local = bot_can (bot, CAN_READ_FILES);
  if (describes_files (args) && !is_local)
    return fail_null_with (error, ERROR_USAGE, "name one run");
  if (is_local && !catch_up (bot, error))
    return NULL;

  const char *reference = json_object_get_string (json_at (json_get (args, "run"), 0));
  gboolean is_path = is_local && g_file_test (reference, G_FILE_TEST_EXISTS);
  if (describes_files (args) && !is_path)
    return fail_null_with (error, ERROR_USAGE, "there is no file %s; a stored run takes no options",
                           reference);

  /* A folder JOB/ID that was ingested is checked with what `ingest` was told about it. */
  g_autoptr (Run) run = store_run_find (bot->store, reference, is_path ? NULL : error);
  if (is_path && (run == NULL || describes_files (args) || !is_named (run, reference)))
    return check_files (bot, args, error);
  return run != NULL ? check_view (bot, bot->store, run, error) : NULL;
}

static const Param params[] = {
  { "run", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_MANY },
  { "branch", PARAM_TEXT, PARAM_LOCAL },
  { "job", PARAM_TEXT, PARAM_LOCAL },
  { "result", PARAM_TEXT, PARAM_LOCAL },
  { "repository", PARAM_TEXT, PARAM_LOCAL },
  { "variant", PARAM_TEXT, PARAM_MANY | PARAM_LOCAL },
  { 0 },
};
const Command command_check = { "check", check_run, params, COMMAND_VERDICT };
