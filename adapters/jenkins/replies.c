#include "adapters/jenkins/replies.h"

#include "bot/ports/reports.h"
#include "bot/read/clean.h"
#include "bot/read/excerpt.h"
#include "bot/util/glob.h"
#include "bot/util/text.h"

#define MAX_VARIANT_CHARACTERS 100

static const char *
text_of (json_object *object, const char *key)
{
  const char *text = json_get_string (object, key);
  return text ? text : "";
}

static gint64
seconds_of (json_object *object, const char *key)
{
  return MAX (json_get_int (object, key), 0) / 1000;
}

gboolean
jenkins_build_is_final (json_object *build)
{
  return !json_get_bool (build, "building") && !json_get_bool (build, "inProgress")
         && json_get_string (build, "result") != NULL;
}

gint64
jenkins_build_started (json_object *build)
{
  return seconds_of (build, "timestamp");
}

/* The part before the number in .../JOB/CONFIGURATION/NUMBER/. The host there may not be the one we reach. */
static char *
configuration_in_url (const char *url)
{
  g_autofree char *trimmed = g_strndup (url, strlen (url) - g_str_has_suffix (url, "/"));
  g_autofree char *parent = g_path_get_dirname (trimmed);
  g_autofree char *name = g_path_get_basename (parent);
  return g_uri_unescape_string (name, NULL);
}

GStrv
jenkins_build_configurations (json_object *build)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  JSON_FOREACH (run, json_get (build, "runs"))
    {
      /* A configuration that did not run is listed with an older build. */
      g_autofree char *name = configuration_in_url (text_of (run, "url"));
      if (json_get_int (run, "number") == json_get_int (build, "number") && name != NULL && *name != '.')
        g_strv_builder_add (names, name);
    }
  return g_strv_builder_end (names);
}

static RunResult
result_of (json_object *build)
{
  const char *result = text_of (build, "result");
  if (g_str_equal (result, "SUCCESS"))
    return RUN_SUCCESS;
  if (g_str_equal (result, "FAILURE") || g_str_equal (result, "UNSTABLE"))
    return RUN_FAILURE;
  return g_str_equal (result, "ABORTED") || g_str_equal (result, "NOT_BUILT") ? RUN_ABORTED : RUN_ERROR;
}

static void
put_variant (Run *run, const char *variant, const char *value)
{
  g_autofree char *redacted = clean_and_redact (value);
  g_autofree char *line = text_one_line (redacted);
  g_autofree char *shown = text_shorten (line, MAX_VARIANT_CHARACTERS);
  if (*shown != '\0')
    json_put_string (run->variants, variant, shown);
}

/* Parameters are free text and may hold anything, so only those that the site names are kept. */
static void
read_parameters (json_object *build, const CiConfig *ci, Run *run)
{
  JSON_FOREACH (action, json_get (build, "actions"))
    JSON_FOREACH (parameter, json_get (action, "parameters"))
      {
        const char *variant = json_get_string (ci->parameters, text_of (parameter, "name"));
        if (variant != NULL && json_get (parameter, "value") != NULL)
          put_variant (run, variant, json_object_get_string (json_get (parameter, "value")));
      }
}

static void
read_axes (const char *configuration, const CiConfig *ci, Run *run)
{
  g_auto (GStrv) axes = g_strsplit (configuration, ",", -1);
  for (char **axis = axes; *axis != NULL; axis++)
    {
      g_auto (GStrv) parts = g_strsplit (*axis, "=", 2);
      if (g_strv_length (parts) < 2)
        continue;
      g_autofree char *plain = g_strcanon (g_ascii_strdown (parts[0], -1), G_CSET_a_2_z G_CSET_DIGITS, '_');
      const char *renamed = json_get_string (ci->parameters, parts[0]);
      put_variant (run, renamed ? renamed : plain, parts[1]);
    }
}

/* A remote's URL can hold a login. */
static char *
without_login (const char *url)
{
  const char *host = strstr (url, "://");
  host = host ? host + strlen ("://") : NULL;
  const char *at = host ? memrchr (host, '@', strcspn (host, "/")) : NULL;
  return at ? g_strdup_printf ("%.*s%s", (int)(host - url), url, at + 1) : g_strdup (url);
}

/* Shared libraries are checked out before the project, so the last checkout is the tested one. */
static void
read_checkout (json_object *build, const CiConfig *ci, Run *run)
{
  JSON_FOREACH (action, json_get (build, "actions"))
    {
      const char *commit = json_get_string (json_get (action, "lastBuiltRevision"), "SHA1");
      const char *remote = json_object_get_string (json_at (json_get (action, "remoteUrls"), 0));
      char *wanted[] = { (char *)ci->repository, NULL };
      if (commit == NULL || (ci->repository != NULL && glob_find (wanted, remote ? remote : "") < 0))
        continue;

      g_free (run->payload);
      g_free (run->repository);
      run->payload = g_strdup (commit);
      run->repository = remote ? without_login (remote) : NULL;
    }
}

/* Without the git plugin's record, the newest change is the best that is known. */
static const char *
newest_change (json_object *build)
{
  json_object *sets = json_get (build, "changeSets");
  json_object *set =
      json_length (sets) > 0 ? json_at (sets, json_length (sets) - 1) : json_get (build, "changeSet");
  json_object *items = json_get (set, "items");
  return json_length (items) > 0 ? json_get_string (json_at (items, json_length (items) - 1), "commitId")
                                 : NULL;
}

/* Multibranch projects name the job of a pull or merge request PR-12 or MR-12. */
static gboolean
tests_a_proposal (const char *job)
{
  static char *const names[] = { "*/[PM]R-[0-9]*", NULL };
  return glob_find (names, job) >= 0;
}

void
jenkins_build_describe (json_object *build, const char *configuration, const CiConfig *ci, Run *run)
{
  run->started = jenkins_build_started (build);
  if (!jenkins_build_is_final (build))
    return;

  g_auto (GStrv) configurations = jenkins_build_configurations (build);
  run->kind = *configurations != NULL       ? RUN_AGGREGATE
              : tests_a_proposal (run->job) ? RUN_PRESUBMIT
                                            : RUN_PERIODIC;
  run->finished = run->started + seconds_of (build, "duration");
  run->result = result_of (build);
  read_parameters (build, ci, run);
  if (configuration != NULL)
    read_axes (configuration, ci, run);
  read_checkout (build, ci, run);
  if (run->payload == NULL && ci->repository == NULL)
    run->payload = g_strdup (newest_change (build));
}

static CaseOutcome
outcome_of (json_object *test)
{
  const char *status = text_of (test, "status");
  if (g_str_equal (status, "SKIPPED"))
    return CASE_SKIPPED;
  if (g_str_equal (status, "PASSED") || g_str_equal (status, "FIXED"))
    return json_length (json_get (test, "flakyFailures")) > 0 ? CASE_FLAKED : CASE_PASSED;
  return CASE_FAILED;
}

static void
append_reason (GString *text, const char *message, const char *trace)
{
  g_autoptr (Excerpt) excerpt = excerpt_new (REPORT_MAX_TEXT);
  if (strstr (trace, message) == NULL)
    {
      excerpt_add (excerpt, message, strlen (message));
      excerpt_add (excerpt, "\n", *trace != '\0');
    }
  excerpt_add (excerpt, trace, strlen (trace));
  excerpt_append_to (excerpt, text);
}

static void
walk_suite (json_object *suite, const char *name, TestCaseFunc func, gpointer data)
{
  g_autoptr (GString) text = g_string_new (NULL);
  JSON_FOREACH (test, json_get (suite, "cases"))
    {
      CaseOutcome outcome = outcome_of (test);
      json_object *attempt = json_at (json_get (test, "flakyFailures"), 0);
      g_string_truncate (text, 0);
      if (outcome == CASE_FAILED)
        append_reason (text, text_of (test, "errorDetails"), text_of (test, "errorStackTrace"));
      else if (outcome == CASE_FLAKED)
        append_reason (text, text_of (attempt, "message"), text_of (attempt, "stackTrace"));

      double duration = json_get (test, "duration") ? json_get_real (test, "duration") : DURATION_UNKNOWN;
      func (&(TestCase){ name, text_of (test, "className"), text_of (test, "name"), outcome, text->str,
                         duration },
            data);
    }
}

void
jenkins_report_walk (json_object *report, TestCaseFunc func, gpointer data)
{
  JSON_FOREACH (suite, json_get (report, "suites"))
    walk_suite (suite, text_of (suite, "name"), func, data);

  /* The child is part of the suite's name, since a pass in one child does not make a flake of a failure in
   * another. */
  JSON_FOREACH (child, json_get (report, "childReports"))
    JSON_FOREACH (suite, json_get (json_get (child, "result"), "suites"))
      {
        g_autofree char *child_name = configuration_in_url (text_of (json_get (child, "child"), "url"));
        g_autofree char *name = g_strjoin (" ", text_of (suite, "name"), child_name, NULL);
        walk_suite (suite, name, func, data);
      }
}
