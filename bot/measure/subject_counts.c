#include "bot/measure/subject_counts.h"

GArray *
subject_count_matches (Tallies *tallies, const GArray *linked)
{
  FOREACH_CELL (cell, tallies)
    cell->inconclusive = cell->blind;

  GArray *counted = g_array_new (FALSE, FALSE, sizeof (CountedRun));
  for (guint i = 0; i < linked->len; i++)
    {
      const CountedRun *match = &g_array_index (linked, CountedRun, i);
      Cell *cell = tallies_find_cell (tallies, match->cell);
      if (cell == NULL || cell->matched == cell->runs)
        continue; /* of another release, or stored since the tallies were read */
      cell->matched++;
      cell->inconclusive = CLAMP (cell->inconclusive - match->blind, 0, cell->runs - cell->matched);
      g_array_append_val (counted, *match);
    }
  return counted;
}

static void
count_unmatched_run (Cell *cell, const TestedRun *run, Coverage coverage, gboolean test_failed,
                     gboolean listed_when_quiet)
{
  if (test_failed)
    cell->inconclusive += !run->blind;
  else if (coverage == COVERAGE_RAN)
    cell->inconclusive -= run->blind;
  else if (coverage == COVERAGE_NOT_RUN)
    {
      cell->runs--;
      cell->inconclusive -= run->blind;
      cell->not_run++;
    }
  else if (!run->blind && (coverage == COVERAGE_UNKNOWN || listed_when_quiet))
    cell->unconfirmed++;
}

void
subject_count_test (Tallies *tallies, GArray *matches, TestId test, GArray *failures,
                    const TestedRuns *tested)
{
  gboolean listed_when_quiet = tested_runs_list_when_quiet (tested, test);
  guint next_match = 0, next_failure = 0;
  for (guint i = 0; i < tested->runs->len; i++)
    {
      const TestedRun *run = &g_array_index (tested->runs, TestedRun, i);
      Cell *cell = tallies_find_cell (tallies, run->cell);
      if (cell != NULL && !counted_runs_reach (matches, run->run, &next_match))
        count_unmatched_run (cell, run, tested_run_coverage (run, test, listed_when_quiet),
                             counted_runs_reach (failures, run->run, &next_failure), listed_when_quiet);
    }

  /* Runs may have been stored since the tallies were read. */
  FOREACH_CELL (cell, tallies)
    {
      cell->runs = MAX (cell->runs, cell->matched);
      cell->inconclusive = CLAMP (cell->inconclusive, 0, cell->runs - cell->matched);
      cell->unconfirmed = MIN (cell->unconfirmed, cell->runs - cell->matched - cell->inconclusive);
    }
}
