#include "bot/measure/test_ledger.h"

#include "bot/measure/shift_rule.h"
#include "bot/measure/stats.h"

#include <math.h>

/* A test that is broken and mended twice is not yet flaky. */
#define MIN_FLIPS 3

/* In a job where a test surely fails more often than this, it is failing, though it passes at times. */
#define MOSTLY_FAILING 0.5

/* The chance below which the passes before a test's first failures show that something began there. */
#define ONSET_CHANCE 0.001

/* The chance, at its earlier rate, below which a streak of failures is news. It is this low because every
 * test has a streak's chance in every job. */
#define STREAK_CHANCE 1e-5
#define MIN_STREAK 2

/* Fixed, so that a test is judged the same alone and in a ranking. */
#define WORSE_CHANCE 0.001
#define MIN_WORSE_FAILURES 3

/* How many more runs of the series gave each outcome to this test than to the one before it. A stretch then
 * costs two additions, however long it is. */
typedef struct
{
  int of[TEST_FAILED - TEST_SKIPPED + 1];
} Rise;

#define RISE_OF(rise, outcome) ((rise).of[(outcome)-TEST_SKIPPED])

/* One test's failures in a row, in one series. */
typedef struct
{
  TestId test;
  int length;
  gint64 since;
  Count earlier;
} Streak;

/* One test in the series and the stratum at hand. */
typedef struct
{
  gboolean is_red; /* it has a streak */
  int flips;
  int first_failure; /* which of its runs that was, from 1; or 0 */
  Count sides[SIDE_NEITHER];

  /* Over all the series in which it flips: its runs on each side of the first failure there. */
  Count before, after;
} Progress;

/* One test's failures on each side of one stratum. */
typedef struct
{
  TestId test;
  Count sides[SIDE_NEITHER];
} Pair;

typedef struct
{
  TestId start;
  TestId end;
} IdRange;

struct TestLedger
{
  TestId end;
  GArray *records;
  Rise *rises;
  Progress *progress;
  GArray *open_streaks; /* of this series */
  GArray *streaks;      /* that ended a series */
  GArray *pairs;        /* with any failure */
  LedgerRun latest;
  IdRange in_series;
  IdRange in_stratum;
};

static const IdRange no_ids = { G_MAXINT64, 0 };

static IdRange
range_join (IdRange a, IdRange b)
{
  return (IdRange){ MIN (a.start, b.start), MAX (a.end, b.end) };
}

static TestRecord *
record_of (const TestLedger *ledger, TestId test)
{
  return &g_array_index (ledger->records, TestRecord, test);
}

TestLedger *
test_ledger_new (TestId end)
{
  TestLedger *ledger = g_new (TestLedger, 1);
  *ledger = (TestLedger){
    .end = end,
    .records = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (TestRecord)), end),
    .rises = g_new0 (Rise, end + 1),
    .progress = g_new0 (Progress, end + 1),
    .open_streaks = g_array_new (FALSE, FALSE, sizeof (Streak)),
    .streaks = g_array_new (FALSE, FALSE, sizeof (Streak)),
    .pairs = g_array_new (FALSE, FALSE, sizeof (Pair)),
    .in_series = no_ids,
    .in_stratum = no_ids,
  };
  return ledger;
}

void
test_ledger_free (TestLedger *ledger)
{
  g_array_unref (ledger->records);
  g_free (ledger->rises);
  g_free (ledger->progress);
  g_array_unref (ledger->open_streaks);
  g_array_unref (ledger->streaks);
  g_array_unref (ledger->pairs);
  g_free (ledger);
}

static Count
failures_of (Rise sum)
{
  int failed = RISE_OF (sum, TEST_FAILED);
  return (Count){ RISE_OF (sum, TEST_PASSED) + RISE_OF (sum, TEST_FLAKED) + failed, failed };
}

static void
record_series (TestRecord *record, Rise sum, Progress *progress)
{
  record->runs += failures_of (sum).runs;
  record->failed += RISE_OF (sum, TEST_FAILED);
  record->flaked += RISE_OF (sum, TEST_FLAKED);
  record->skipped += RISE_OF (sum, TEST_SKIPPED);
  if (progress->flips < MIN_FLIPS || wilson_interval (failures_of (sum)).low > MOSTLY_FAILING)
    return;

  record->flips += progress->flips;
  progress->before.runs += progress->first_failure - 1;
  progress->after =
      count_plus (progress->after, count_minus (failures_of (sum), (Count){ progress->first_failure, 1 }));
}

static void
close_series (TestLedger *ledger)
{
  IdRange ids = ledger->in_series;
  if (ids.start >= ids.end)
    return;

  Rise *sums = ledger->rises;
  for (TestId test = ids.start; test < ids.end; test++)
    {
      for (gsize i = 0; i < G_N_ELEMENTS (sums->of); i++)
        sums[test + 1].of[i] += sums[test].of[i];
      Progress *progress = &ledger->progress[test];
      ReleaseSide side = ledger->latest.side;
      if (side != SIDE_NEITHER)
        progress->sides[side] = count_plus (progress->sides[side], failures_of (sums[test]));
      if (!ledger->latest.only_compared)
        record_series (record_of (ledger, test), sums[test], progress);
      progress->flips = progress->first_failure = 0;
      progress->is_red = FALSE;
    }

  for (guint i = 0; i < ledger->open_streaks->len; i++)
    {
      Streak streak = g_array_index (ledger->open_streaks, Streak, i);
      streak.earlier = count_minus (failures_of (sums[streak.test]), (Count){ streak.length, streak.length });
      g_array_append_val (ledger->streaks, streak);
    }
  g_array_set_size (ledger->open_streaks, 0);
  memset (sums + ids.start, 0, (ids.end - ids.start + 1) * sizeof *sums);
  ledger->in_stratum = range_join (ledger->in_stratum, ids);
  ledger->in_series = no_ids;
}

static void
close_stratum (TestLedger *ledger)
{
  for (TestId test = ledger->in_stratum.start; test < ledger->in_stratum.end; test++)
    {
      Count *sides = ledger->progress[test].sides;
      Pair pair = { test, { sides[SIDE_CURRENT], sides[SIDE_PREVIOUS] } };
      sides[SIDE_CURRENT] = sides[SIDE_PREVIOUS] = (Count){ 0 };
      if (pair.sides[SIDE_CURRENT].runs == 0 || pair.sides[SIDE_PREVIOUS].runs == 0)
        continue;

      TestRecord *record = record_of (ledger, test);
      for (ReleaseSide side = 0; side < SIDE_NEITHER; side++)
        record->sides[side] = count_plus (record->sides[side], pair.sides[side]);
      if (pair.sides[SIDE_CURRENT].matched + pair.sides[SIDE_PREVIOUS].matched > 0)
        g_array_append_val (ledger->pairs, pair);
    }
  ledger->in_stratum = no_ids;
}

/* A run that did not run a test leaves its streak as it is. */
static void
follow_streaks (TestLedger *ledger, const TestResults *results)
{
  for (guint i = ledger->open_streaks->len; i-- > 0;)
    {
      Streak *streak = &g_array_index (ledger->open_streaks, Streak, i);
      TestOutcome outcome = test_results_get (results, streak->test);
      if (outcome == TEST_FAILED)
        streak->length++;
      else if (test_outcome_ran (outcome))
        {
          ledger->progress[streak->test].is_red = FALSE;
          ledger->progress[streak->test].flips++;
          g_array_remove_index_fast (ledger->open_streaks, i);
        }
    }
}

static void
note_failure (TestLedger *ledger, TestId test, gint64 finished)
{
  TestRecord *record = record_of (ledger, test);
  record->last_failed = MAX (record->last_failed, finished);
  if (!ledger->progress[test].is_red)
    g_array_append_vals (ledger->open_streaks, &(Streak){ test, 1, finished }, 1);
  ledger->progress[test].is_red = TRUE;
}

/* Call it before @results are added to the rises, whose sum up to a test is then its earlier runs. */
static void
note_failures (TestLedger *ledger, const TestResults *results, gint64 finished)
{
  TestId summed = ledger->in_series.start;
  int earlier_runs = 0;
  for (guint i = 0; i < results->stretches->len; i++)
    {
      TestStretch stretch = g_array_index (results->stretches, TestStretch, i);
      if (stretch.outcome != TEST_FAILED)
        continue;
      for (TestId test = stretch.first; test < MIN (stretch.first + stretch.count, ledger->end); test++)
        {
          note_failure (ledger, test, finished);
          if (ledger->progress[test].first_failure > 0)
            continue;
          for (; summed <= test; summed++)
            earlier_runs += failures_of (ledger->rises[summed]).runs;
          ledger->progress[test].first_failure = earlier_runs + 1;
        }
    }
}

void
test_ledger_add (TestLedger *ledger, const LedgerRun *run, const TestResults *results)
{
  if (run->series != ledger->latest.series)
    close_series (ledger);
  if (run->stratum != ledger->latest.stratum)
    close_stratum (ledger);
  ledger->latest = *run;
  follow_streaks (ledger, results);
  if (!run->only_compared)
    note_failures (ledger, results, run->finished);

  const TestStretch *stretches = (const TestStretch *)results->stretches->data;
  guint count = results->stretches->len;
  Rise *rises = ledger->rises;
  TestId end = 0;
  for (guint i = 0; i < count && stretches[i].first < ledger->end; i++)
    {
      TestStretch stretch = stretches[i];
      end = MIN (stretch.first + stretch.count, ledger->end);
      RISE_OF (rises[stretch.first], stretch.outcome)++;
      RISE_OF (rises[end], stretch.outcome)--;
    }
  if (end > 0)
    ledger->in_series = range_join (ledger->in_series, (IdRange){ stretches[0].first, end });
}

/* For structs that start with a TestId. */
static int
compare_tests (gconstpointer a, gconstpointer b)
{
  TestId first = *(const TestId *)a, second = *(const TestId *)b;
  return (first > second) - (first < second);
}

/* The earlier rate is the job's own, or that of all jobs if it is higher: few runs can hide a flaky test. */
static void
judge_streaks (TestRecord *record, const Streak *streaks, guint count)
{
  Count earlier = { record->runs, record->failed };
  for (guint i = 0; i < count; i++)
    earlier = count_minus (earlier, (Count){ streaks[i].length, streaks[i].length });

  int length = 0;
  gint64 since = G_MAXINT64;
  for (const Streak *streak = streaks; streak < streaks + count; streak++)
    {
      double rate = MAX (count_rate (streak->earlier), count_rate (earlier));
      if (streak->earlier.runs == 0 || pow (rate, streak->length) > STREAK_CHANCE)
        continue;
      length += streak->length;
      since = MIN (since, streak->since);
    }
  if (length < MIN_STREAK)
    return;
  record->streak = length;
  record->broken_since = since;
}

static gboolean
is_worse (const Pair *pairs, guint count)
{
  g_autofree Count *current = g_new (Count, count);
  g_autofree Count *previous = g_new (Count, count);
  for (guint i = 0; i < count; i++)
    {
      current[i] = pairs[i].sides[SIDE_CURRENT];
      previous[i] = pairs[i].sides[SIDE_PREVIOUS];
    }
  return shift_judge (current, previous, count, WORSE_CHANCE).direction == SHIFT_JUMP;
}

/* How many elements of @array from @start on are of one test. */
static guint
count_same_test (GArray *array, guint start)
{
  gsize size = g_array_get_element_size (array);
  guint end = start;
  while (end < array->len && compare_tests (array->data + start * size, array->data + end * size) == 0)
    end++;
  return end - start;
}

static gboolean
began_to_fail (const TestRecord *record, const Progress *progress)
{
  return record->streak > 0 || fisher_p (progress->after, progress->before) < ONSET_CHANCE;
}

GArray *
test_ledger_finish (TestLedger *ledger)
{
  close_series (ledger);
  close_stratum (ledger);

  g_array_sort (ledger->streaks, compare_tests);
  for (guint i = 0, count = 0; i < ledger->streaks->len; i += count)
    {
      const Streak *first = &g_array_index (ledger->streaks, Streak, i);
      count = count_same_test (ledger->streaks, i);
      judge_streaks (record_of (ledger, first->test), first, count);
    }

  for (TestId test = 0; test < ledger->end; test++)
    {
      TestRecord *record = record_of (ledger, test);
      if (record->flips > 0 && began_to_fail (record, &ledger->progress[test]))
        record->flips = 0;
    }

  g_array_sort (ledger->pairs, compare_tests);
  for (guint i = 0, count = 0; i < ledger->pairs->len; i += count)
    {
      const Pair *first = &g_array_index (ledger->pairs, Pair, i);
      TestRecord *record = record_of (ledger, first->test);
      count = count_same_test (ledger->pairs, i);
      record->is_worse = record->sides[SIDE_CURRENT].matched >= MIN_WORSE_FAILURES && is_worse (first, count);
    }
  return g_array_ref (ledger->records);
}
