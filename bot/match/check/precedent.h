/* What a branch's earlier runs say of one failure. */
#pragma once

#include "bot/model/run.h"

typedef enum
{
  TRIAL_PASSED,
  TRIAL_FLAKED_ALIKE, /* it failed in the same way, and passed when it was tried again */
  TRIAL_FAILED_ALIKE,
  TRIAL_FAILED_OTHERWISE,
} TrialOutcome;

/* A run that could have shown the failure. */
typedef struct
{
  const Run *run;
  TrialOutcome outcome;
} Trial;

/* From weakest to strongest. Only the last two excuse a failure. */
typedef enum
{
  PRECEDENT_NONE, /* there is no trial */
  PRECEDENT_PASSING,
  PRECEDENT_OTHER_FAILURE, /* the latest trial failed, but not like this */
  PRECEDENT_ENDED,         /* it failed like this for a time, and no longer does */
  PRECEDENT_ELSEWHERE,     /* it is failing in one job or variant, while another passes */
  PRECEDENT_FLAKY,
  PRECEDENT_FAILING,
} PrecedentKind;

/* Of one job with one set of variants. The runs are borrowed from the trials. */
typedef struct
{
  PrecedentKind kind;
  int runs;
  int alike;         /* flakes included */
  int streak;        /* how many of the latest runs failed alike */
  const Run *latest; /* that failed or flaked alike, or else the latest of all */
  const Run *since;  /* the first of the streak, or NULL */
} Precedent;

/* The strongest precedent in @trials (Trial, the latest first) for a failure in @job. Without @is_of_a_test,
 * a trial stands for a whole run, so that a pass in another job says nothing. */
Precedent precedent_find (const GArray *trials, const char *job, gboolean is_of_a_test);

/* The name in JSON. */
const char *precedent_kind_name (PrecedentKind kind);
