/* The runs over which tests are counted. */
#pragma once

#include "bot/model/run.h"

/* A job whose variants changed is two of these. Owns its members. */
typedef struct
{
  char *name;
  char *release; /* empty for none */
  json_object *variants;
} HistoryJob;

typedef struct
{
  RunId id;
  gint64 finished;
  const char *payload; /* or NULL. Equal names are the same pointer. */
  guint job;           /* index in HistoryRuns.jobs */
} HistoryRun;

typedef struct
{
  GPtrArray *jobs; /* HistoryJob */
  GArray *runs;    /* HistoryRun */
  GStringChunk *payloads;
} HistoryRuns;

HistoryRuns *history_runs_new (void);
void history_runs_free (HistoryRuns *tested);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HistoryRuns, history_runs_free)

static inline const HistoryRun *
history_run (const HistoryRuns *tested, guint index)
{
  return &g_array_index (tested->runs, HistoryRun, index);
}

static inline const HistoryJob *
history_job (const HistoryRuns *tested, const HistoryRun *run)
{
  return tested->jobs->pdata[run->job];
}
