/* Which tests each counted run of one release ran. */
#pragma once

#include "bot/model/test_results.h"

typedef struct
{
  RunId run;
  gint64 cell;     /* Cell.id */
  const char *job; /* interned */
  gint64 finished;
  gboolean blind;
  const TestResults *tests; /* shared between runs; every test that ran is TEST_PASSED here */
} TestedRun;

typedef struct
{
  GArray *runs;      /* TestedRun, by run */
  GHashTable *sets;  /* owns each TestedRun.tests */
  GByteArray *quiet; /* by TestId: whether some run lists it as passed or skipped */
  guint holders;
} TestedRuns;

TestedRuns *tested_runs_new (void);
TestedRuns *tested_runs_ref (TestedRuns *tested);
void tested_runs_unref (TestedRuns *tested);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestedRuns, tested_runs_unref)

/* Then it must not change. */
static inline gboolean
tested_runs_are_shared (const TestedRuns *tested)
{
  return tested->holders > 1;
}

/* About how many bytes it takes. */
gsize tested_runs_size (const TestedRuns *tested);

/* The value for TestedRun.tests of a run with @results. */
const TestResults *tested_runs_share (TestedRuns *tested, const TestResults *results);

/* Some tools list a test only when it fails, as for a build error. Only of the others does absence from a
 * report mean that the test did not run. */
gboolean tested_runs_list_when_quiet (const TestedRuns *tested, TestId test);

typedef enum
{
  COVERAGE_RAN,
  COVERAGE_NOT_RUN,  /* skipped, or absent from a whole report of other tests */
  COVERAGE_UNLISTED, /* it has only a log, or the test is listed only when it fails and did not */
  COVERAGE_UNKNOWN,  /* it was stored without its results, or a report is lost */
} Coverage;

/* @listed_when_quiet is from tested_runs_list_when_quiet(). */
Coverage tested_run_coverage (const TestedRun *run, TestId test, gboolean listed_when_quiet);
