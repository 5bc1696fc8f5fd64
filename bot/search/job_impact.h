/* How much of each job's failures a search accounts for. */
#pragma once

#include "bot/model/run.h"

typedef enum
{
  MATCHED_NOWHERE,
  MATCHED_IN_FLAKES, /* only in what flaked tests printed, so it is not why the run failed */
  MATCHED,
} RunMatch;

typedef struct JobImpacts JobImpacts;

JobImpacts *job_impacts_new (void);
void job_impacts_free (JobImpacts *impacts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (JobImpacts, job_impacts_free)

void job_impacts_add (JobImpacts *impacts, const char *job, RunResult result, RunMatch match);

/* Puts `total`, and `jobs` for those with a match, the highest impact first. Each is {job, runs, failed,
 * matched, matched_failures, matched_others, failure_rate, match_rate, impact}. Only failed runs count
 * toward match_rate and impact, so neither exceeds 1; with no failures, match_rate is over all runs. */
void job_impacts_put (const JobImpacts *impacts, json_object *result);
