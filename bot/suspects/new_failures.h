/* Which of a job's failures on one payload are new, against its runs on the payloads before. */
#pragma once

#include "bot/suspects/failure_texts.h"
#include "bot/text/fault.h"

/* One way in which a job fails: a test with one text, or with no test the unusual lines of its logs. */
typedef struct
{
  char *test;
  char *text;
  Fault *read;
  double weight;
  int runs;           /* on the payload */
  int earlier_runs;   /* in the baseline */
  gboolean meanwhile; /* one of those finished after the payload was built */
} JobFailure;

typedef struct
{
  GPtrArray *list; /* JobFailure, as seen on the payload */
  int runs;
  int earlier_runs;
} JobFailures;

JobFailures *job_failures_new (void);
void job_failures_free (JobFailures *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (JobFailures, job_failures_free)

typedef enum
{
  ON_THE_PAYLOAD,
  ON_AN_EARLIER_ONE,
  ON_AN_EARLIER_ONE_MEANWHILE, /* and it finished after the payload was built */
} RunPlace;

/* Counts a run with its @failures (Failure) and its @lines (UnusualLine), which are NULL for one that passed.
 * Add the runs on the payload first. */
void job_failures_add_run (JobFailures *job, RunPlace place, const GPtrArray *failures,
                           const GPtrArray *lines);

/* Logs differ a little from run to run, so they are news only beside a new failed test, or where no test
 * failed. */
gboolean job_failures_have_news (const JobFailures *job);

/* Never seen in the baseline, or now too frequent for that. */
gboolean job_failure_is_new (const JobFailures *job, const JobFailure *failure);
