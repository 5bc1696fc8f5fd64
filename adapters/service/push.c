#include "adapters/service/push.h"
#include "bot/collect/ingest.h"
#include "bot/stages/stages.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#define MATCH_WAIT_SECONDS 20

/* Named as the options of `ingest`. */
static const char *const field_names[] = { "job",          "id",           "result",     "kind",    "url",
                                           "payload",      "from_payload", "repository", "commit",  "branch",
                                           "pull_request", "started",      "finished",   "variant", NULL };

/* An empty field, as an unset shell variable gives, counts as absent. */
static gboolean
fields_add (json_object *fields, GHashTable *given, GError **error)
{
  GHashTableIter iterator;
  gpointer name, value;
  for (g_hash_table_iter_init (&iterator, given); g_hash_table_iter_next (&iterator, &name, &value);)
    {
      if (!g_strv_contains (field_names, name))
        {
          g_autofree char *names = g_strjoinv (", ", (GStrv)field_names);
          return fail_with (error, ERROR_USAGE,
                            "there is no field '%s'; use %s. A file needs an @, as in -F file=@PATH",
                            (char *)name, names);
        }
      /* A repeated field arrives as one, with commas between its values. */
      g_auto (GStrv) repeats = g_str_equal (name, "variant") ? g_strsplit (value, ",", 0) : NULL;
      if (repeats != NULL)
        json_put_strings (fields, name, repeats);
      else if (*(char *)value != '\0')
        json_put_string (fields, name, value);
    }
  return TRUE;
}

static gboolean
time_read (json_object *fields, const char *name, gint64 *out_time, GError **error)
{
  return json_get (fields, name) == NULL || time_parse (json_get_string (fields, name), out_time, error);
}

static Run *
run_store (Setup *setup, const ServerRequest *request, IngestOutcome *out_outcome, GError **error)
{
  g_autoptr (json_object) fields = json_object_new_object ();
  g_autoptr (json_object) variants = json_object_new_object ();
  if (!fields_add (fields, request->query, error)
      || !fields_add (fields, upload_fields (request->upload), error))
    return NULL;
  if (json_get (fields, "job") == NULL || upload_files (request->upload)->len == 0)
    return fail_null_with (error, ERROR_USAGE,
                           "give a job and files: -F job=NAME -F file=@junit.xml -F file=@build.log");

  Ingest ingest = { .files = upload_files (request->upload), .variants = variants };
  if (!ingest_read_fields (fields, &ingest, error) || !time_read (fields, "started", &ingest.started, error)
      || !time_read (fields, "finished", &ingest.finished, error))
    return NULL;
  g_autoptr (BotLoan) loan = bot_pool_lend (setup->upload_bots, request->user, error);
  return loan ? ingest_run (loan->bot, &ingest, out_outcome, error) : NULL;
}

/* Gives each of `explain`'s @failures the verdict that @check has for it. */
static void
verdicts_put (json_object *failures, json_object *check)
{
  JSON_FOREACH (failure, failures)
    JSON_FOREACH (checked, json_get (check, "failures"))
      if (json_get (failure, "verdict") == NULL
          && g_strcmp0 (json_get_string (failure, "test"), json_get_string (checked, "test")) == 0)
        json_put_string (failure, "verdict", json_get_string (checked, "verdict"));
}

/* What `explain` and `check` give, and the bugs' numbers alone for a script. */
static json_object *
run_explain (Setup *setup, const char *user, const char *name, GError **error)
{
  g_autoptr (json_object) args = json_object_new_object ();
  json_put_string (args, "run", name);
  g_autoptr (BotLoan) loan = bot_pool_lend (setup->web_bots, user, error);
  g_autoptr (json_object) result = loan ? command_call ("explain", loan->bot, args, error) : NULL;
  json_object *check = result ? command_call ("check", loan->bot, args, error) : NULL;
  if (check == NULL)
    return NULL;

  json_put (result, "check", check);
  verdicts_put (json_get (result, "failures"), check);
  json_object *bugs = json_put_array (result, "bugs");
  JSON_FOREACH (link, json_get (result, "links"))
    json_append_int (bugs, json_get_int (link, "bug"));
  return g_steal_pointer (&result);
}

void
push_answer (Service *service, Setup *setup, ServerRequest *request)
{
  g_autoptr (GError) error = NULL;
  IngestOutcome outcome = INGEST_STORED;
  g_autoptr (Run) run = run_store (setup, request, &outcome, &error);
  if (run == NULL)
    {
      reply_error (request, error);
      return;
    }

  g_autofree char *name = g_strconcat (run->job, "/", run->build, NULL);
  g_message ("%s pushed %s", request->user, name);
  scheduler_run_now (service->scheduler, TASK_MATCH, MATCH_WAIT_SECONDS);
  g_autoptr (json_object) result = run_explain (setup, request->user, name, &error);
  if (result == NULL)
    reply_error (request, error);
  else if (!json_get_bool (result, "matched"))
    reply_json (request, MHD_HTTP_ACCEPTED, result);
  else
    reply_json (request, outcome == INGEST_STORED ? MHD_HTTP_CREATED : MHD_HTTP_OK, result);
}
