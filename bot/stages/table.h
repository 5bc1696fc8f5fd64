/* The rows of the table, for the files that run them. */
#pragma once

#include "bot/stages/stages.h"

typedef enum
{
  STAGE_HOLDS_LINKS = 1 << 0, /* it changes links or draws conclusions from them */
  STAGE_ACTS = 1 << 1,        /* on what matching concluded, so `sync` skips it when that failed */
  STAGE_CATCHES_UP = 1 << 2,  /* in the service, what came in since the last matching is matched first */
} StageFlags;

typedef struct
{
  const char *key;  /* of its summary */
  SyncParts part;   /* 0 if only the service runs it */
  const char *task; /* rows that name the same one run together, in order */
  StageFlags flags;

  /* One of these two. The second is for a stage that needs its task's source or age. */
  gboolean (*run) (Bot *bot, json_object *summary, GError **error);
  gboolean (*run_as) (const Task *task, Bot *bot, json_object *summary, GError **error);

  /* On the first row of a task: either a fixed interval, or a function that adds what @config calls for. */
  gint64 interval;
  void (*add_tasks) (GPtrArray *tasks, Task model, const Config *config);
  const char *wakes[TASK_MAX_WAKES + 1];
} Stage;

/* A row with no key ends it. */
extern const Stage STAGES[];

/* Adds a copy of @model to @tasks. @source_name may be NULL. */
void task_add (GPtrArray *tasks, Task model, const char *source_name);
