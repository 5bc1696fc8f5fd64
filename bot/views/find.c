#include "bot/views/find.h"

#include "bot/ports/store_links.h"
#include "bot/ports/store_payloads.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_search.h"
#include "bot/ports/store_tests.h"
#include "bot/views/restricted.h"

#define NAMES_SHOWN 5

typedef gboolean Finder (Bot *bot, const char *typed, json_object *found);

static gboolean
find_bug (Bot *bot, const char *typed, json_object *found)
{
  BugId bug = 0;
  if (!restricted_read_bug (bot, typed, &bug, NULL))
    return FALSE;
  json_put_int (found, "bug", bug);
  return TRUE;
}

static gboolean
find_cluster (Bot *bot, const char *typed, json_object *found)
{
  const char *label = "cluster ";
  const char *id = g_ascii_strncasecmp (typed, label, strlen (label)) == 0 ? typed + strlen (label) : typed;
  g_autoptr (Cluster) cluster = store_cluster_get (bot->store, id, bot->now, NULL);
  if (cluster == NULL)
    return FALSE;
  json_put_string (found, "cluster", cluster->id);
  return TRUE;
}

static gboolean
find_payload (Bot *bot, const char *typed, json_object *found)
{
  g_autoptr (Payload) payload = store_payload_get (bot->store, typed, bot->now, NULL);
  RunFilter filter = { .payload = payload != NULL ? payload->name : typed, .limit = 1 };
  g_autoptr (GPtrArray) runs = store_runs_list (bot->store, &filter, NULL);
  if (payload == NULL && (runs == NULL || runs->len == 0))
    return FALSE;
  json_put_string (found, "payload", filter.payload);
  return TRUE;
}

static gboolean
find_run (Bot *bot, const char *typed, json_object *found)
{
  g_autoptr (Run) run = store_run_find (bot->store, typed, NULL);
  if (run == NULL)
    return FALSE;
  json_put_string (found, "job", run->job);
  json_put_string (found, "build", run->build);
  return TRUE;
}

static gboolean
find_job (Bot *bot, const char *typed, json_object *found)
{
  /* A sentence with brackets is no glob, and trying it as one would read every run. */
  if (strpbrk (typed, "*?[") != NULL && strchr (typed, ' ') != NULL)
    return FALSE;
  g_autoptr (GPtrArray) runs = store_runs_list (bot->store, &(RunFilter){ .job = typed, .limit = 1 }, NULL);
  if (runs == NULL || runs->len == 0)
    return FALSE;
  json_put_string (found, "job", typed);
  return TRUE;
}

static gboolean
find_test (Bot *bot, const char *typed, json_object *found)
{
  TestId test = 0;
  if (!store_test_id (bot->store, typed, &test, NULL) || test == 0)
    return FALSE;
  json_put_string (found, "test", typed);
  return TRUE;
}

json_object *
find_view (Bot *bot, const char *typed)
{
  static Finder *const finders[] = { find_bug, find_cluster, find_payload, find_run, find_job, find_test };
  json_object *found = json_object_new_object ();
  for (gsize i = 0; i < G_N_ELEMENTS (finders); i++)
    if (finders[i](bot, typed, found))
      break;
  return found;
}

json_object *
names_view (Bot *bot, const char *text, GError **error)
{
  g_autoptr (json_object) view = json_object_new_object ();
  json_put (view, "tests", store_test_names_with (bot->store, text, NAMES_SHOWN, error));
  if (json_get (view, "tests") == NULL)
    return NULL;
  json_put (view, "jobs", store_job_names_with (bot->store, text, NAMES_SHOWN, error));
  return json_get (view, "jobs") != NULL ? g_steal_pointer (&view) : NULL;
}
