/* The one table of stages. `sync` runs it from top to bottom. The service runs the same rows as tasks, each
 * on a thread of its own, so that no source waits for another:
 *
 *   bugs, ci/NAME -> match -> act -> retain          announce, report, check
 *   ci/NAME, payloads/NAME -> commits -> act
 *
 * A stage adds its counts to a summary. What it skipped and went on from goes into the summary's `warnings`,
 * an array of texts. */
#pragma once

#include "bot/bot.h"

typedef enum
{
  SYNC_COLLECT = 1 << 0,
  SYNC_PROCESS = 1 << 1, /* everything after collecting */
  SYNC_REPORT = 1 << 2,  /* the weekly report, if it is due */
} SyncParts;

/* Runs the stages of @parts. Gives {ok, errors: [{stage, message}], warnings: [text]} and each stage's
 * summary. A failed source holds nothing up, but nothing is decided or sent after matching has failed. */
json_object *sync_pass (Bot *bot, SyncParts parts);

#define TASK_MATCH "match"
#define TASK_MAX_WAKES 2

/* The stages that one thread of the service repeats. */
typedef struct
{
  char *name;               /* @kind, or for one source of several, such as "ci/prow" */
  const char *kind;         /* as the table names it */
  gconstpointer source;     /* the configuration of the source that it polls, or NULL */
  gint64 interval;          /* seconds from one pass to the next */
  const char *const *wakes; /* the tasks that take its results further; NULL ends it */
  gint64 since;             /* when it was set up */
} Task;

/* An array of the Task that @config calls for. They borrow from it. */
GPtrArray *tasks_list (const Config *config);

/* One pass, which stops at the first stage that fails. */
gboolean task_run (const Task *task, Bot *bot, json_object *summary, GError **error);
