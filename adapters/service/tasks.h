/* The work that the service repeats: `sync`, taken apart so that no source waits for another.
 *
 *   bugs, ci/NAME, payloads/NAME -> match -> act -> retain          announce, report, check
 *                  payloads/NAME -> commits -> act
 */
#pragma once

#include "bot/stages.h"

#define TASK_MATCH "match"
#define TASK_MAX_WAKES 2

typedef struct Task Task;

struct Task
{
  char *name;
  gint64 interval;
  gboolean (*run) (const Task *task, Bot *bot, json_object *summary, GError **error);
  gconstpointer source;              /* the configuration of the one that it polls, or NULL */
  const char *wakes[TASK_MAX_WAKES]; /* the tasks that take its results further */
  gint64 since;                      /* when it was set up */
};

/* An array of Task, which borrow from @config. */
GPtrArray *tasks_list (const Config *config);
