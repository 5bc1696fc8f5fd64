/* A listing is a job's full name. A build's key is NUMBER, or CONFIGURATION/NUMBER. Every URL is made from
 * the configured one, never taken from a reply, so that the login goes nowhere else. */
#include "adapters/jenkins/jenkins.h"

#include "adapters/ci/remote.h"
#include "adapters/http/client.h"
#include "adapters/jenkins/replies.h"
#include "bot/util/error.h"

#define PAGE_SIZE 100
#define MAX_PAGES 1000
#define MAX_FOLDER_DEPTH 16
#define ITEM_FIELDS "name,jobs[name]{0,1},builds[number]{0,1}"

typedef struct
{
  CiSource source;
  const CiConfig *config;
  Remote *remote;

  /* The build that was read last. */
  char *build_url;
  json_object *build;
  gboolean is_matrix_parent;
} Jenkins;

static void
append_part (GString *url, const char *separator, const char *part)
{
  g_string_append_uri_escaped (g_string_append (url, separator), part, "=,", FALSE);
}

static GString *
job_url (const char *base, const char *job)
{
  GString *url = g_string_new (base);
  g_auto (GStrv) parts = g_strsplit (job, "/", -1);
  for (char **part = parts; *part != NULL; part++)
    append_part (url, "/job/", *part);
  return url;
}

static char *
build_url (const char *base, const char *job, const char *configuration, const char *number)
{
  GString *url = job_url (base, job);
  if (configuration != NULL)
    append_part (url, "/", configuration);
  append_part (url, "/", number);
  return g_string_free (g_string_append_c (url, '/'), FALSE);
}

static GString *
api_url (const char *page, const char *tree)
{
  g_autofree char *api = g_build_path ("/", page, "api/json", NULL);
  GString *url = g_string_new (api);
  http_url_add_query (url, "tree", tree);
  return url;
}

static json_object *
get_tree (Jenkins *jenkins, const char *page, const char *tree, const char *label, GError **error)
{
  g_autoptr (GString) url = api_url (page, tree);
  g_autoptr (GError) fault = NULL;
  json_object *answer = remote_get_json (jenkins->remote, url->str, label, &fault);
  if (error_is (fault, ERROR_DENIED))
    g_set_error (error, REGBOT_ERROR, ERROR_DENIED, "%s; check the source's `user` and API token",
                 fault->message);
  else if (fault != NULL)
    g_propagate_error (error, g_steal_pointer (&fault));
  return answer;
}

static json_object *
get_job (Jenkins *jenkins, const char *job, const char *tree, GError **error)
{
  g_autoptr (GString) url = job_url (jenkins->config->url, job);
  g_autofree char *label = g_strconcat ("listing of ", *job != '\0' ? job : "jobs", NULL);
  return get_tree (jenkins, url->str, tree, label, error);
}

/* Whether a glob could select anything in @folder. */
static gboolean
may_hold_wanted_job (const CiConfig *ci, const char *folder)
{
  g_autofree char *start = g_strconcat (folder, "/", NULL);
  for (char **glob = ci->jobs; *glob != NULL; glob++)
    if (strncmp (*glob, start, MIN (strcspn (*glob, "*?[\\"), strlen (start))) == 0)
      return TRUE;
  return FALSE;
}

/* The item as its folder lists it; or where that shows neither jobs nor builds, its own page. */
static json_object *
get_item (Jenkins *jenkins, const char *name, json_object *listed, GError **error)
{
  if (json_get (listed, "jobs") != NULL || json_get (listed, "builds") != NULL)
    return json_object_get (listed);

  g_autoptr (GError) fault = NULL;
  json_object *page = get_job (jenkins, name, ITEM_FIELDS, &fault);
  if (error_is (fault, ERROR_NOT_FOUND))
    return json_object_get (listed);
  if (page == NULL)
    g_propagate_error (error, g_steal_pointer (&fault));
  return page;
}

typedef struct
{
  Jenkins *jenkins;
  GPtrArray *jobs;
  json_object *unlisted;
} JobWalk;

static gboolean add_jobs (JobWalk *walk, const char *folder, int depth, GError **error);

/* Classes are open-ended, so a folder is known by having jobs, and a job by having builds. */
static gboolean
add_item (JobWalk *walk, const char *name, json_object *listed, int depth, GError **error)
{
  const CiConfig *ci = walk->jenkins->config;
  if (!ci_config_wants_job (ci, name) && !may_hold_wanted_job (ci, name))
    return TRUE;
  g_autoptr (json_object) item = get_item (walk->jenkins, name, listed, error);
  if (item == NULL)
    return FALSE;

  if (json_get (item, "builds") != NULL && ci_config_wants_job (ci, name))
    g_ptr_array_add (walk->jobs, g_strdup (name));
  if (json_length (json_get (item, "jobs")) > 0 && may_hold_wanted_job (ci, name))
    return add_jobs (walk, name, depth + 1, error);
  return TRUE;
}

static gboolean
add_jobs (JobWalk *walk, const char *folder, int depth, GError **error)
{
  if (depth > MAX_FOLDER_DEPTH)
    return fail_with (error, ERROR_TOO_LARGE, "%s: folders nest deeper than the limit of %d", folder,
                      MAX_FOLDER_DEPTH);
  g_autoptr (json_object) reply = get_job (walk->jenkins, folder, "jobs[" ITEM_FIELDS "]", error);
  if (reply == NULL)
    return FALSE;
  if (json_get (reply, "jobs") == NULL)
    return fail (error, "the source's url must be Jenkins's own or a folder's; name jobs in `jobs`");

  JSON_FOREACH (listed, json_get (reply, "jobs"))
    {
      const char *own_name = json_get_string (listed, "name");
      if (own_name == NULL || *own_name == '\0')
        continue;
      g_autofree char *name = g_build_path ("/", folder, own_name, NULL);
      g_autoptr (GError) fault = NULL;
      add_item (walk, name, listed, depth, &fault);
      if (fault != NULL)
        json_put_string (walk->unlisted, name, fault->message);
    }
  return TRUE;
}

static GPtrArray *
jenkins_list_jobs (CiSource *source, json_object *unlisted, GError **error)
{
  g_autoptr (GPtrArray) jobs = g_ptr_array_new_with_free_func (g_free);
  JobWalk walk = { (Jenkins *)source, jobs, unlisted };
  return add_jobs (&walk, "", 0, error) ? g_steal_pointer (&jobs) : NULL;
}

static void
add_build (GPtrArray *builds, const char *job, json_object *item)
{
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, json_get_int (item, "number"));
  guint first = builds->len;
  ci_builds_add (builds, number, job, number)->is_running = !jenkins_build_is_final (item);

  g_auto (GStrv) configurations = jenkins_build_configurations (item);
  for (char **configuration = configurations; *configuration != NULL; configuration++)
    {
      g_autofree char *key = g_strconcat (*configuration, "/", number, NULL);
      g_autofree char *name = g_strconcat (job, "/", *configuration, NULL);
      ci_builds_add (builds, key, name, number);
    }
  for (guint i = first; i < builds->len; i++)
    ((CiBuild *)builds->pdata[i])->started = jenkins_build_started (item);
}

/* `builds` stops silently at 100, and `allBuilds` makes the server load every build, so it is asked for last.
 */
static json_object *
get_page (Jenkins *jenkins, const char *job, int page, GError **error)
{
  g_autofree char *tree = page == 0 ? g_strdup ("builds[" STATE_FIELDS "]")
                                    : g_strdup_printf ("allBuilds[" STATE_FIELDS "]{%d,%d}", page * PAGE_SIZE,
                                                       (page + 1) * PAGE_SIZE);
  g_autoptr (json_object) reply = get_job (jenkins, job, tree, error);
  json_object *items = json_get (reply, page == 0 ? "builds" : "allBuilds");
  if (reply != NULL && !json_object_is_type (items, json_type_array))
    return fail_null (error, "listing of %s: the answer holds no builds", job);
  return json_object_get (items);
}

static GPtrArray *
jenkins_list_builds (CiSource *source, const char *job, CiWindow window, GError **error)
{
  g_autoptr (GPtrArray) builds = ci_builds_new ();
  gint64 lowest = G_MAXINT64;
  for (int page = 0; page < MAX_PAGES; page++)
    {
      g_autoptr (json_object) items = get_page ((Jenkins *)source, job, page, error);
      if (items == NULL)
        return NULL;

      /* A build that starts between two pages shifts them, and repeats one. */
      gint64 earliest = 0;
      JSON_FOREACH (item, items)
        if (json_get_int (item, "number") < lowest)
          {
            lowest = json_get_int (item, "number");
            earliest = jenkins_build_started (item);
            if (earliest >= window.since)
              add_build (builds, job, item);
          }
      if (json_length (items) < PAGE_SIZE || earliest < MAX (window.since, window.resume))
        return g_steal_pointer (&builds);
    }
  return fail_null_with (error, ERROR_TOO_LARGE, "listing of %s: more than the limit of %d pages", job,
                         MAX_PAGES);
}

static gboolean
jenkins_read_run (CiSource *source, const char *job, const CiBuild *build, G_GNUC_UNUSED gint64 now, Run *run,
                  G_GNUC_UNUSED gboolean *out_provisional, GError **error)
{
  Jenkins *jenkins = (Jenkins *)source;
  run->started = build->started;
  if (build->is_running)
    return TRUE;

  const char *slash = strrchr (build->key, '/');
  g_autofree char *configuration = slash ? g_strndup (build->key, slash - build->key) : NULL;
  g_free (jenkins->build_url);
  json_object_put (jenkins->build);
  jenkins->build_url = build_url (jenkins->config->url, job, configuration, build->id);
  jenkins->build = get_tree (jenkins, jenkins->build_url, BUILD_FIELDS, "build", error);
  if (jenkins->build == NULL)
    return FALSE;

  const char *web_url = jenkins->config->web_url;
  g_autofree char *page = build_url (web_url ? web_url : jenkins->config->url, job, configuration, build->id);
  run_set_url (run, page);
  jenkins_build_describe (jenkins->build, configuration, jenkins->config, run);
  jenkins->is_matrix_parent = run->kind == RUN_AGGREGATE;
  return TRUE;
}

static void
add_file (const Jenkins *jenkins, GPtrArray *files, const char *name)
{
  g_autoptr (GString) url = g_string_new (jenkins->build_url);
  g_string_append_uri_escaped (url, name, "/", FALSE);
  if (files->len < RUN_MAX_FILES && strstr (name, "/../") == NULL)
    run_files_add (files, name, url->str, SIZE_UNKNOWN)->is_remote = TRUE;
}

static gboolean
jenkins_list_files (CiSource *source, G_GNUC_UNUSED Run *run, GPtrArray *files, G_GNUC_UNUSED GError **error)
{
  const Jenkins *jenkins = (Jenkins *)source;
  add_file (jenkins, files, "consoleText");
  JSON_FOREACH (artifact, json_get (jenkins->build, "artifacts"))
    if (json_get_string (artifact, "relativePath") != NULL)
      {
        g_autofree char *name = g_strconcat ("artifact/", json_get_string (artifact, "relativePath"), NULL);
        add_file (jenkins, files, name);
      }
  return TRUE;
}

typedef struct
{
  TestCaseFunc func;
  gpointer data;
} CaseSink;

static void
walk_report (json_object *report, gpointer data)
{
  const CaseSink *sink = data;
  jenkins_report_walk (report, sink->func, sink->data);
}

static gboolean
jenkins_read_tests (CiSource *source, TestCaseFunc func, gpointer data, GError **error)
{
  /* Its report only repeats those of its configurations, which are runs of their own. */
  Jenkins *jenkins = (Jenkins *)source;
  if (jenkins->is_matrix_parent)
    return TRUE;

  g_autofree char *page = g_strconcat (jenkins->build_url, "testReport", NULL);
  g_autoptr (GString) url = api_url (page, REPORT_FIELDS);
  return remote_use_large_json (jenkins->remote, url->str, "test report", walk_report,
                                &(CaseSink){ func, data }, error);
}

static int
jenkins_download (CiSource *source, const RunFile *file, GError **error)
{
  return remote_download (((Jenkins *)source)->remote, file->location, "download", error);
}

static void
jenkins_close (CiSource *source)
{
  Jenkins *jenkins = (Jenkins *)source;
  remote_close (jenkins->remote);
  json_object_put (jenkins->build);
  g_free (jenkins->build_url);
  g_free (jenkins);
}

CiSource *
jenkins_open (const Config *config, const CiConfig *ci, GError **error)
{
  Remote *remote = remote_open (config, ci, error);
  if (remote == NULL)
    return NULL;

  Jenkins *jenkins = g_new (Jenkins, 1);
  *jenkins = (Jenkins){
    .source = {
      .is_remote = TRUE,
      .page_size = PAGE_SIZE,
      .list_jobs = jenkins_list_jobs,
      .list_builds = jenkins_list_builds,
      .read_run = jenkins_read_run,
      .list_files = jenkins_list_files,
      .read_tests = jenkins_read_tests,
      .download = jenkins_download,
      .close = jenkins_close,
    },
    .config = ci,
    .remote = remote,
  };
  return &jenkins->source;
}
