/* `runs` and `bugs`: the stored runs, and the bugs by the runs they cost. */
#include "bot/commands/command.h"
#include "bot/commands/link_view.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_runs.h"
#include "bot/util/error.h"

/* The terminal lists every run. A chat message or an HTTP reply has to ask for more. */
#define REMOTE_LIMIT 100

static gint64
window_start (Bot *bot, json_object *args)
{
  gint64 since = json_get_int (args, "since");
  return since != 0 ? bot->now - since : 0;
}

static gboolean
is_about (const Link *link, Subject subject)
{
  return subject.bug != 0 ? link->bug == subject.bug : g_strcmp0 (link->cluster, subject.cluster) == 0;
}

/* Leaves the run out if a @subject is given and is not among its own. */
static gboolean
append_run (Bot *bot, json_object *list, const Run *run, Subject subject, GError **error)
{
  g_autoptr (GPtrArray) links = store_run_links (bot->store, run->id, error);
  if (links == NULL)
    return FALSE;

  gboolean wanted = subject.bug == 0 && subject.cluster == NULL;
  for (guint i = 0; !wanted && i < links->len; i++)
    wanted = is_about (links->pdata[i], subject);
  if (!wanted)
    return TRUE;

  json_object *item = run_to_json (run);
  json_append (list, item);
  json_object *bugs = json_put_array (item, "bugs"), *clusters = json_put_array (item, "clusters");
  for (guint i = 0; i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      if (link->bug == 0)
        json_append_string (clusters, link->cluster);
      else if (bot_may_show_bug (bot, link->bug))
        json_append_int (bugs, link->bug);
    }
  return TRUE;
}

static json_object *
runs_run (Bot *bot, json_object *args, GError **error)
{
  RunResult result = RUN_SUCCESS;
  const char *result_name = json_get_string (args, "result");
  if (result_name != NULL && !run_result_parse (result_name, &result))
    return fail_null_with (error, ERROR_USAGE, "\"%s\" is no result; use success, failure, aborted or error",
                           result_name);

  Subject subject = json_get (args, "of") != NULL ? args_get_subject (args, "of") : (Subject){ 0 };
  g_autoptr (Cluster) cluster = NULL;
  if (subject.cluster != NULL
      && (cluster = store_cluster_get (bot->store, subject.cluster, bot->now, error)) == NULL)
    return NULL;
  subject.cluster = cluster != NULL ? cluster->id : NULL;

  gint64 limit = json_get (args, "limit") != NULL ? json_get_int (args, "limit")
                 : !bot_can (bot, CAN_READ_FILES) ? REMOTE_LIMIT
                                                  : 0;
  RunFilter filter = {
    .since = window_start (bot, args),
    .until = bot->now,
    .job = json_get_string (args, "job"),
    .payload = json_get_string (args, "payload"),
    .release = json_get_string (args, "release"),
    .result = result_name != NULL ? run_result_name (result) : NULL,
    .limit = json_get (args, "of") == NULL ? MIN (limit, G_MAXINT) : 0,
  };
  g_autoptr (GPtrArray) runs = store_runs_list (bot->store, &filter, error);
  if (runs == NULL)
    return NULL;

  g_autoptr (json_object) list = json_object_new_array ();
  for (guint i = 0; i < runs->len && (limit == 0 || (gint64)json_length (list) < limit); i++)
    if (!append_run (bot, list, runs->pdata[i], subject, error))
      return NULL;
  return g_steal_pointer (&list);
}

static const Param runs_params[] = {
  { "of", PARAM_SUBJECT, PARAM_POSITIONAL },
  { "job", PARAM_TEXT },
  { "result", PARAM_TEXT },
  { "release", PARAM_TEXT },
  { "payload", PARAM_TEXT },
  { "since", PARAM_DURATION },
  { "limit", PARAM_COUNT },
  { 0 },
};
const Command command_runs = { "runs", runs_run, runs_params };

static json_object *
bugs_run (Bot *bot, json_object *args, GError **error)
{
  LinkFilter filter = { window_start (bot, args), bot->now, json_get_string (args, "release"),
                        json_get_string (args, "job") };
  g_autoptr (GPtrArray) tallies = store_subjects_rank (bot->store, TRUE, &filter, error);
  if (tallies == NULL)
    return NULL;

  json_object *list = json_object_new_array ();
  gsize limit = json_get_int (args, "limit");
  for (guint i = 0; i < tallies->len && (limit == 0 || json_length (list) < limit); i++)
    {
      const SubjectTally *tally = tallies->pdata[i];
      if (!bot_may_show_bug (bot, tally->subject.bug))
        continue;
      json_object *item = json_append_object (list);
      put_bug_heading (bot, item, tally->subject.bug);
      json_put_int (item, "runs", tally->runs);
      json_put_int (item, "jobs", tally->jobs);
      json_put_time (item, "first_seen", tally->first_seen);
      json_put_time (item, "last_seen", tally->last_seen);
    }
  return list;
}

static const Param bugs_params[] = {
  { "since", PARAM_DURATION },
  { "release", PARAM_TEXT },
  { "job", PARAM_TEXT },
  { "limit", PARAM_COUNT },
  { 0 },
};
const Command command_bugs = { "bugs", bugs_run, bugs_params };
