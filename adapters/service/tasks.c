#include "adapters/service/tasks.h"
#include "bot/announce/news.h"
#include "bot/collect/payloads.h"
#include "bot/collect/runs.h"
#include "bot/report/schedule.h"
#include "bot/util/clock.h"

#define TASK_COMMITS "commits"
#define TASK_ACT "act"
#define TASK_RETAIN "retain"

/* Held while links change or are judged, so that no decision rests on half a pass. Never across a request. */
static GMutex links_lock;

static gboolean
bugs_poll (G_GNUC_UNUSED const Task *task, Bot *bot, json_object *summary, GError **error)
{
  return collect_bugs (bot, summary, error);
}

static gboolean
ci_poll (const Task *task, Bot *bot, json_object *summary, GError **error)
{
  return collect_runs_from (bot, task->source, summary, error);
}

static gboolean
payloads_poll (const Task *task, Bot *bot, json_object *summary, GError **error)
{
  return collect_payload_source (bot, task->source, summary, error);
}

static gboolean
commits_read (G_GNUC_UNUSED const Task *task, Bot *bot, json_object *summary, GError **error)
{
  return collect_commits (bot, summary, error);
}

static gboolean
links_update (Bot *bot, json_object *summary, GError **error)
{
  return (match_runs (bot, json_put_object (summary, "match"), error))
         && (match_rules (bot, json_put_object (summary, "rules"), error));
}

static gboolean
match (G_GNUC_UNUSED const Task *task, Bot *bot, json_object *summary, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&links_lock);
  return links_update (bot, summary, error);
}

static gboolean
decide (Bot *bot, json_object *summary, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&links_lock);
  g_autoptr (json_object) late = json_object_new_object ();
  return links_update (bot, late, error) && decide_actions (bot, summary, error);
}

static gboolean
act (G_GNUC_UNUSED const Task *task, Bot *bot, json_object *summary, GError **error)
{
  return decide (bot, json_put_object (summary, "decide"), error)
         && deliver_outbox (bot, json_put_object (summary, "deliver"), error);
}

static gboolean
expire (G_GNUC_UNUSED const Task *task, Bot *bot, json_object *summary, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&links_lock);
  return retain (bot, summary, error);
}

static gboolean
announce (const Task *task, Bot *bot, json_object *summary, GError **error)
{
  g_mutex_lock (&links_lock);
  g_autoptr (json_object) news = news_gather (bot, bot->clock_is_fixed ? bot->now : task->since, error);
  g_mutex_unlock (&links_lock);
  return news != NULL && news_announce (bot, news, summary, error);
}

static gboolean
report (G_GNUC_UNUSED const Task *task, Bot *bot, json_object *summary, GError **error)
{
  return report_send_if_due (bot, summary, error);
}

/* Finds damage before a person's page does. */
static gboolean
check (G_GNUC_UNUSED const Task *task, Bot *bot, G_GNUC_UNUSED json_object *summary, GError **error)
{
  return store_check (bot->store, error);
}

static void
task_free (gpointer data)
{
  g_free (((Task *)data)->name);
  g_free (data);
}

static void
task_add (GPtrArray *tasks, const char *source_name, Task task)
{
  task.name = g_strjoin ("/", task.name, source_name, NULL);
  task.since = clock_now ();
  g_ptr_array_add (tasks, g_memdup2 (&task, sizeof task));
}

static gboolean
has_webhook (const Config *config)
{
  for (guint i = 0; i < config->chat->len; i++)
    if (chat_has_webhook (config->chat->pdata[i]))
      return TRUE;
  return FALSE;
}

GPtrArray *
tasks_list (const Config *config)
{
  GPtrArray *tasks = g_ptr_array_new_with_free_func (task_free);
  if (config->tracker.url != NULL)
    task_add (tasks, NULL, (Task){ "bugs", config->tracker.poll_interval, bugs_poll, NULL, { TASK_MATCH } });
  for (guint i = 0; i < config->ci->len; i++)
    {
      const CiConfig *ci = config->ci->pdata[i];
      task_add (tasks, ci->name,
                (Task){ "ci", ci->poll_interval, ci_poll, ci, { TASK_MATCH, TASK_COMMITS } });
    }
  for (guint i = 0; i < config->payloads->len; i++)
    {
      const PayloadsConfig *source = config->payloads->pdata[i];
      task_add (tasks, source->name,
                (Task){ "payloads", source->poll_interval, payloads_poll, source, { TASK_COMMITS } });
    }

  /* These intervals catch what the terminal and chat have changed, and what time alone brings. */
  task_add (tasks, NULL, (Task){ TASK_COMMITS, 10 * MINUTE, commits_read, NULL, { TASK_ACT } });
  task_add (tasks, NULL, (Task){ TASK_MATCH, MINUTE, match, NULL, { TASK_ACT } });
  task_add (tasks, NULL, (Task){ TASK_ACT, MINUTE, act, NULL, { TASK_RETAIN } });
  task_add (tasks, NULL, (Task){ TASK_RETAIN, HOUR, expire });
  if (has_webhook (config))
    task_add (tasks, NULL, (Task){ "announce", config->service.announce_interval, announce });
  task_add (tasks, NULL, (Task){ "report", MINUTE, report });
  task_add (tasks, NULL, (Task){ "check", DAY, check });
  return tasks;
}
