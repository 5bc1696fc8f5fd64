/* How every test of a run ended. A test is its name: the cases that share one, in any suite or report of a
 * run, are one test, and the worst of them is its outcome. */
#pragma once

#include "bot/model/failure.h"

/* From least to worst. The numbers are stored. */
typedef enum
{
  TEST_UNKNOWN, /* the run was stored without its results, or a report that may hold the test is lost */
  TEST_ABSENT,
  TEST_SKIPPED,
  TEST_PASSED,
  TEST_FLAKED,
  TEST_FAILED, /* also as an informing test or a wrapper */
} TestOutcome;

static inline gboolean
test_outcome_ran (TestOutcome outcome)
{
  return outcome >= TEST_PASSED;
}

/* Tests with consecutive ids that ended alike. Ids are given in the order of the reports, so a run of
 * thousands of tests is a few of these. */
typedef struct
{
  TestId first;
  guint32 count;
  TestOutcome outcome; /* neither unknown nor absent */
} TestStretch;

typedef struct
{
  GArray *stretches;  /* TestStretch, by id */
  TestOutcome others; /* of a test that is in no stretch: absent or unknown */
} TestResults;

/* Knows of no test. */
TestResults *test_results_new (void);
void test_results_free (TestResults *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestResults, test_results_free)

/* @test must be above those added before. */
void test_results_append (TestResults *results, TestId test, TestOutcome outcome);

TestOutcome test_results_get (const TestResults *results, TestId test);

/* The cases of a run that passed or were skipped, on their way from the reports to the store. */
typedef struct
{
  guint64 key;   /* cases with the same key have the same name */
  float seconds; /* or DURATION_UNKNOWN */
  guint32 name : 29;
  guint32 outcome : 3;
} QuietCase;

typedef struct
{
  GArray *cases;  /* QuietCase */
  GString *names; /* each ends in a NUL, at QuietCase.name; as written, so not yet redacted */
  gboolean is_cut;
} QuietCases;

QuietCases *quiet_cases_new (void);
void quiet_cases_free (QuietCases *quiet);
