/* Reads a failed run: its failures, from its reports or else from its logs, and its logs' unusual lines. */
#pragma once

#include "bot/config/logs.h"
#include "bot/match/runs/baselines.h"
#include "bot/model/occurrence.h"

typedef struct
{
  RunId run;
  GPtrArray *occurrences; /* Occurrence */
  GArray *surplus_keys;   /* as Symptom.keys has them, of the faults that there was no room for */
} RunOccurrences;

void run_occurrences_free (RunOccurrences *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunOccurrences, run_occurrences_free)

/* Memory is bounded whatever the size of the logs. */
RunOccurrences *run_read (Store *store, Baselines *baselines, const LogsConfig *config, const Run *run,
                          GError **error);

/* The same with a @baseline that may be of another store. */
RunOccurrences *run_read_against (Store *store, const JobBaseline *baseline, const LogsConfig *config,
                                  const Run *run, GError **error);
