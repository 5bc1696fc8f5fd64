/* Running the table, as `sync` and as the service's tasks. */
#include "bot/match/links_lock.h"
#include "bot/stages/table.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

static void
task_free (gpointer data)
{
  g_free (((Task *)data)->name);
  g_free (data);
}

void
task_add (GPtrArray *tasks, Task model, const char *source_name)
{
  model.name = g_strjoin ("/", model.kind, source_name, NULL);
  g_ptr_array_add (tasks, g_memdup2 (&model, sizeof model));
}

GPtrArray *
tasks_list (const Config *config)
{
  GPtrArray *tasks = g_ptr_array_new_with_free_func (task_free);
  for (const Stage *stage = STAGES; stage->key != NULL; stage++)
    {
      Task model = {
        .kind = stage->task, .interval = stage->interval, .wakes = stage->wakes, .since = clock_now ()
      };
      if (stage->add_tasks != NULL)
        stage->add_tasks (tasks, model, config);
      else if (stage->interval != 0)
        task_add (tasks, model, NULL);
    }
  return tasks;
}

static gboolean
stage_run (const Stage *stage, const Task *task, Bot *bot, json_object *summary, GError **error)
{
  g_autoptr (LinksLock) lock = stage->flags & STAGE_HOLDS_LINKS ? links_lock () : NULL;
  if (stage->run_as != NULL)
    return stage->run_as (task, bot, summary, error);
  return stage->run (bot, summary, error);
}

static json_object *
summary_of (json_object *pass, const Stage *stage)
{
  return json_get (pass, stage->key) ?: json_put_object (pass, stage->key);
}

static gboolean
stage_run_caught_up (const Stage *stage, const Task *task, Bot *bot, json_object *summary, GError **error)
{
  g_autoptr (LinksLock) lock = links_lock ();
  g_autoptr (json_object) unshown = json_object_new_object ();
  for (const Stage *earlier = STAGES; earlier < stage; earlier++)
    if (g_str_equal (earlier->task, TASK_MATCH)
        && !stage_run (earlier, task, bot, summary_of (unshown, earlier), error))
      return FALSE;
  return stage_run (stage, task, bot, summary, error);
}

static guint
stages_in (const Task *task)
{
  guint count = 0;
  for (const Stage *stage = STAGES; stage->key != NULL; stage++)
    count += g_str_equal (stage->task, task->kind);
  return count;
}

gboolean
task_run (const Task *task, Bot *bot, json_object *summary, GError **error)
{
  for (const Stage *stage = STAGES; stage->key != NULL; stage++)
    {
      if (!g_str_equal (stage->task, task->kind))
        continue;
      json_object *own = stages_in (task) > 1 ? summary_of (summary, stage) : summary;
      if (!(stage->flags & STAGE_CATCHES_UP ? stage_run_caught_up (stage, task, bot, own, error)
                                            : stage_run (stage, task, bot, own, error)))
        return FALSE;
    }
  return TRUE;
}

/* Tries every source, and fails with all their messages if any did. */
static gboolean
stage_run_for_all (const Stage *stage, GPtrArray *tasks, Bot *bot, json_object *summary, GError **error)
{
  g_autoptr (GString) failures = g_string_new (NULL);
  for (guint i = 0; i < tasks->len; i++)
    {
      const Task *task = tasks->pdata[i];
      g_autoptr (GError) failure = NULL;
      if (g_str_equal (task->kind, stage->task) && !stage_run (stage, task, bot, summary, &failure))
        g_string_append_printf (failures, "%s%s", failures->len > 0 ? "; " : "", failure->message);
    }
  return failures->len == 0 || fail (error, "%s", failures->str);
}

json_object *
sync_pass (Bot *bot, SyncParts parts)
{
  g_autoptr (GPtrArray) tasks = tasks_list (bot->config);
  g_autoptr (json_object) summaries = json_object_new_object ();
  json_object *pass = json_object_new_object ();
  json_object *errors = json_put_array (pass, "errors");
  gboolean has_concluded = TRUE;
  for (const Stage *stage = STAGES; stage->key != NULL; stage++)
    {
      if (!(parts & stage->part) || ((stage->flags & STAGE_ACTS) && !has_concluded)
          || g_cancellable_is_cancelled (bot->cancellable))
        continue;

      g_autoptr (GError) error = NULL;
      if (stage_run_for_all (stage, tasks, bot, summary_of (summaries, stage), &error))
        continue;
      json_object *entry = json_append_object (errors);
      json_put_string (entry, "stage", stage->key);
      json_put_string (entry, "message", error->message);
      if (stage->part == SYNC_PROCESS)
        has_concluded = FALSE;
    }

  json_object *warnings = json_put_array (pass, "warnings");
  json_object_object_foreach (summaries, key, summary)
    {
      json_put (pass, key, json_object_get (summary));
      JSON_FOREACH (warning, json_get (summary, "warnings"))
        json_append (warnings, json_object_get (warning));
    }
  json_put_bool (pass, "ok", json_length (errors) == 0);
  return pass;
}
