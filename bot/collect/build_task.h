/* Looking at one build, on a worker's thread. */
#pragma once

#include "bot/collect/pass.h"

typedef struct
{
  const Pass *pass; /* of which the worker reads only what does not change */
  Listing *listing;
  const CiBuild *build;
  gboolean is_retry;           /* the last pass could not read it */
  gboolean wants_passing_logs; /* whatever the sample says */
  char *stored_fingerprint;    /* NULL if the run is not stored */

  BuildState state; /* as it was, and then as it is to be stored */
  Run *run;
  RunContent *content; /* set when the run is to be stored */
  char *fingerprint;
  GError *error;
} BuildTask;

BuildTask *build_task_new (const Pass *pass, Listing *listing, const DueBuild *due);
void build_task_free (BuildTask *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BuildTask, build_task_free)

/* A WorkFunc, whose data is a BuildTask. */
void build_task_run (CiSource *source, gpointer data);
