/* Runs each task on a thread of its own: at once, then at its interval or when another wakes it, and after
 * failures at intervals that double. */
#pragma once

#include "adapters/service/setup.h"

typedef struct Scheduler Scheduler;

Scheduler *scheduler_new (GCancellable *stopping);

/* Starts @setup's tasks, in place of any before. Each is due at once; a pass in progress ends first. */
void scheduler_use (Scheduler *scheduler, Setup *setup);

/* Has the task @name make a pass that starts from now on, and waits for its end for at most @seconds. */
void scheduler_run_now (Scheduler *scheduler, const char *name, gint64 seconds);

/* [{task, running, passes, failures, seconds}], counted since the service started. The caller owns it. */
json_object *scheduler_describe (Scheduler *scheduler);

/* Waits for the passes in progress, so cancel them first. */
void scheduler_free (Scheduler *scheduler);

/* The seconds between passes, after @failures in a row. */
gint64 scheduler_delay (gint64 interval, guint failures, gint64 max_backoff);
