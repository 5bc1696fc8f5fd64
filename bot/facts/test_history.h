/* Loads tests' results into the ledger. */
#pragma once

#include "bot/facts/assessment.h"
#include "bot/measure/test_ledger.h"
#include "bot/model/history_runs.h"

/* Which runs are counted. Members left at 0 or NULL select everything. */
typedef struct
{
  gint64 window;   /* in seconds, up to Bot.now */
  const char *job; /* a name or a glob */
  const char *release;
} TestQuery;

/* Owns its members, but the releases are interned. */
typedef struct
{
  gint64 since;
  const char *release;  /* the query's, or else the newest; NULL if the runs have none */
  const char *previous; /* the one before that, or NULL */
  HistoryRuns *tested;  /* that the query selects */
  GArray *records;      /* TestRecord, by TestId */
  GArray *seconds;      /* as from store_test_usual_seconds () */
  GArray *outcomes;     /* only for one test: its TestOutcome in each of @tested */

  /* For test_history_settle_flips (). */
  GPtrArray *failed_in; /* by TestId: an array of RunId, or NULL once that test is settled */
  Assessor *assessor;
  json_object *regressions;
} TestHistory;

/* Of every test with an id below @end. */
TestHistory *test_history_of_all (Bot *bot, const TestQuery *query, TestId end, GError **error);

/* Of @test; the other records are empty. */
TestHistory *test_history_of_one (Bot *bot, const TestQuery *query, TestId test, GError **error);

void test_history_free (TestHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestHistory, test_history_free)

static inline const TestRecord *
test_history_record (const TestHistory *history, TestId test)
{
  return &g_array_index (history->records, TestRecord, test);
}

/* A regression that strikes only some runs makes a sound test fail and pass by turns. Where such ones explain
 * most of @test's failures, this clears its flips. It measures their causes, which is costly, so a record's
 * flips are an upper bound until it is called. */
gboolean test_history_settle_flips (Bot *bot, TestHistory *history, TestId test, GError **error);

/* How long @test usually takes to pass, or DURATION_UNKNOWN. */
double test_history_seconds (const TestHistory *history, TestId test);
