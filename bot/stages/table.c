#include "bot/stages/table.h"

#include "bot/announce/news.h"
#include "bot/collect/bugs.h"
#include "bot/collect/payloads.h"
#include "bot/collect/retain.h"
#include "bot/collect/runs.h"
#include "bot/deliver/outbox.h"
#include "bot/match/links_lock.h"
#include "bot/match/match_runs.h"
#include "bot/match/rules/match_rules.h"
#include "bot/report/schedule.h"
#include "bot/stages/deciding/decide.h"
#include "bot/util/clock.h"

#define TASK_COMMITS "commits"
#define TASK_ACT "act"
#define TASK_RETAIN "retain"

static void
tracker_task_add (GPtrArray *tasks, Task model, const Config *config)
{
  model.interval = config->tracker.poll_interval;
  if (config->tracker.url != NULL)
    task_add (tasks, model, NULL);
}

static void
ci_tasks_add (GPtrArray *tasks, Task model, const Config *config)
{
  for (guint i = 0; i < config->ci->len; i++)
    {
      const CiConfig *source = config->ci->pdata[i];
      model.source = source;
      model.interval = source->poll_interval;
      task_add (tasks, model, source->name);
    }
}

static void
payload_tasks_add (GPtrArray *tasks, Task model, const Config *config)
{
  for (guint i = 0; i < config->payloads->len; i++)
    {
      const PayloadsConfig *source = config->payloads->pdata[i];
      model.source = source;
      model.interval = source->poll_interval;
      task_add (tasks, model, source->name);
    }
}

static void
announce_task_add (GPtrArray *tasks, Task model, const Config *config)
{
  gboolean has_webhook = FALSE;
  for (guint i = 0; i < config->chat->len; i++)
    has_webhook |= chat_has_webhook (config->chat->pdata[i]);
  model.interval = config->service.announce_interval;
  if (has_webhook)
    task_add (tasks, model, NULL);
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

/* It holds the links only while it gathers, since posting may hang. */
static gboolean
announce (const Task *task, Bot *bot, json_object *summary, GError **error)
{
  LinksLock *lock = links_lock ();
  g_autoptr (json_object) news = news_gather (bot, bot->clock_is_fixed ? bot->now : task->since, error);
  links_unlock (lock);
  return news != NULL && news_announce (bot, news, summary, error);
}

/* Finds damage before a person's page does. */
static gboolean
database_check (Bot *bot, G_GNUC_UNUSED json_object *summary, GError **error)
{
  return store_check (bot->store, error);
}

/* The fixed intervals catch what the terminal and chat have changed, and what time alone brings. */
const Stage STAGES[] = {
  { "bugs", SYNC_COLLECT, "bugs", .run = collect_bugs, .add_tasks = tracker_task_add,
    .wakes = { TASK_MATCH } },
  { "runs", SYNC_COLLECT, "ci", .run_as = ci_poll, .add_tasks = ci_tasks_add,
    .wakes = { TASK_MATCH, TASK_COMMITS } },
  { "payloads", SYNC_COLLECT, "payloads", .run_as = payloads_poll, .add_tasks = payload_tasks_add,
    .wakes = { TASK_COMMITS } },
  { "payloads", SYNC_COLLECT, TASK_COMMITS, .run = collect_commits, .interval = 10 * MINUTE,
    .wakes = { TASK_ACT } },
  { "match", SYNC_PROCESS, TASK_MATCH, STAGE_HOLDS_LINKS, match_runs, .interval = MINUTE,
    .wakes = { TASK_ACT } },
  { "rules", SYNC_PROCESS, TASK_MATCH, STAGE_HOLDS_LINKS, match_rules },
  { "decide", SYNC_PROCESS, TASK_ACT, STAGE_HOLDS_LINKS | STAGE_ACTS | STAGE_CATCHES_UP, decide_actions,
    .interval = MINUTE, .wakes = { TASK_RETAIN } },
  { "report", SYNC_REPORT, "report", STAGE_ACTS, report_send_if_due, .interval = MINUTE },
  { "deliver", SYNC_PROCESS, TASK_ACT, STAGE_ACTS, deliver_outbox },
  { "retain", SYNC_PROCESS, TASK_RETAIN, STAGE_HOLDS_LINKS, retain, .interval = HOUR },
  { "announce", 0, "announce", .run_as = announce, .add_tasks = announce_task_add },
  { "check", 0, "check", .run = database_check, .interval = DAY },
  { 0 },
};
