#include "bot/model/run.h"

#define MAX_PROBLEM_BYTES 4096
#define MORE_PROBLEMS "there are more problems than these"

static const char *const result_names[] = { "success", "failure", "aborted", "error", NULL };
static const char *const kind_names[] = { "periodic", "postsubmit", "presubmit", "aggregate", NULL };

Run *
run_new (const char *source, const char *job, const char *build)
{
  Run *run = g_new0 (Run, 1);
  run->source = g_strdup (source);
  run->job = g_strdup (job);
  run->build = g_strdup (build);
  run->variants = json_object_new_object ();
  return run;
}

void
run_free (Run *run)
{
  if (run == NULL)
    return;

  g_free (run->source);
  g_free (run->job);
  g_free (run->build);
  g_free (run->url);
  g_free (run->payload);
  g_free (run->from_payload);
  g_free (run->repository);
  g_free (run->branch);
  g_free (run->problems);
  json_object_put (run->variants);
  g_free (run);
}

const char *
run_variant (const Run *run, const char *key)
{
  return json_get_string (run->variants, key);
}

gboolean
is_upgrade (const char *kind, const char *from)
{
  return kind != NULL ? !g_str_equal (kind, "none") : from != NULL;
}

gint64
run_duration (const Run *run)
{
  return run->started > 0 ? MAX (run->finished - run->started, 0) : 0;
}

gboolean
run_set_url (Run *run, const char *url)
{
  if (url == NULL || !(g_str_has_prefix (url, "http://") || g_str_has_prefix (url, "https://"))
      || strpbrk (url, " \t\r\n\"<>") != NULL)
    return FALSE;
  g_autoptr (GUri) parsed = g_uri_parse (url, G_URI_FLAGS_ENCODED, NULL);
  if (parsed == NULL)
    return FALSE;

  g_free (run->url);
  run->url = g_uri_to_string_partial (parsed, G_URI_HIDE_USERINFO);
  return TRUE;
}

void
run_add_problem (Run *run, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *problem = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_strdelimit (problem, "\r\n", ' ');
  if (run->problems == NULL)
    {
      run->problems = g_steal_pointer (&problem);
      return;
    }

  g_autofree char *lines = g_strconcat ("\n", run->problems, "\n", NULL);
  g_autofree char *line =
      g_strconcat ("\n", strlen (lines) > MAX_PROBLEM_BYTES ? MORE_PROBLEMS : problem, "\n", NULL);
  if (strstr (lines, line) != NULL)
    return;
  g_autofree char *earlier = run->problems;
  run->problems = g_strconcat (earlier, g_strchomp (line), NULL);
}

json_object *
run_to_json (const Run *run)
{
  g_autofree char *name = g_strconcat (run->job, "/", run->build, NULL);
  g_auto (GStrv) problems = g_strsplit (run->problems ? run->problems : "", "\n", -1);
  json_object *json = json_object_new_object ();
  json_put_string (json, "job", run->job);
  json_put_string (json, "id", run->build);
  json_put_string (json, "name", name);
  json_put_string (json, "source", run->source);
  json_put_string (json, "url", run->url);
  json_put_string (json, "kind", run_kind_name (run->kind));
  json_put_string (json, "result", run_result_name (run->result));
  json_put_time (json, "started", run->started);
  json_put_time (json, "finished", run->finished);
  json_put_int (json, "duration", run_duration (run));
  json_put_string (json, "payload", run->payload);
  json_put_string (json, "from_payload", run->from_payload);
  json_put_string (json, "repository", run->repository);
  json_put_string (json, "branch", run->branch);
  json_put_nonzero (json, "pull_request", run->pull_request);
  json_merge (json_put_object (json, "variants"), run->variants);
  json_put_int (json, "tests", run->tests);
  json_put_bool (json, "partial", run->partial);
  json_put_strings (json, "problems", problems);
  return json;
}

static int
find_name (const char *const *names, const char *name)
{
  for (int i = 0; name != NULL && names[i] != NULL; i++)
    if (g_ascii_strcasecmp (names[i], name) == 0)
      return i;
  return -1;
}

const char *
run_result_name (RunResult result)
{
  return result_names[result];
}

gboolean
run_result_parse (const char *name, RunResult *out_result)
{
  int found = find_name (result_names, name);
  if (found >= 0)
    *out_result = found;
  return found >= 0;
}

const char *
run_kind_name (RunKind kind)
{
  return kind_names[kind];
}

gboolean
run_kind_parse (const char *name, RunKind *out_kind)
{
  int found = find_name (kind_names, name);
  if (found >= 0)
    *out_kind = found;
  return found >= 0;
}
