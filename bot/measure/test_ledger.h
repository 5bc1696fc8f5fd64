/* Counts every test over many runs, and says which are flaky, newly broken or worse than before. */
#pragma once

#include "bot/model/count.h"
#include "bot/model/test_results.h"

typedef enum
{
  SIDE_CURRENT,
  SIDE_PREVIOUS,
  SIDE_NEITHER,
} ReleaseSide;

typedef struct
{
  guint series;  /* the same for the runs of one job */
  guint stratum; /* the same for jobs that differ in nothing but their name and release */
  ReleaseSide side;
  gboolean only_compared; /* it counts toward its side alone. The same throughout a series. */
  gint64 finished;
} LedgerRun;

typedef struct
{
  int runs; /* in which it ran */
  int failed;
  int flaked;
  int skipped;
  gint64 last_failed;

  int flips; /* failures that a pass followed, in the jobs where that keeps happening; 0 after a break */

  int streak; /* its latest failures in a row, in the jobs where it is newly broken; else 0 */
  gint64 broken_since;

  Count sides[SIDE_NEITHER]; /* failures, in the strata where both sides ran it */
  gboolean is_worse;
} TestRecord;

static inline gboolean
test_record_is_flaky (const TestRecord *record)
{
  return record->flaked + record->flips > 0;
}

typedef struct TestLedger TestLedger;

/* For the tests with ids below @end. */
TestLedger *test_ledger_new (TestId end);
void test_ledger_free (TestLedger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestLedger, test_ledger_free)

/* Add the runs by stratum, then by series, and then oldest first. */
void test_ledger_add (TestLedger *ledger, const LedgerRun *run, const TestResults *results);

/* An array of TestRecord by TestId, which the caller frees. Nothing can be added afterwards. */
GArray *test_ledger_finish (TestLedger *ledger);
