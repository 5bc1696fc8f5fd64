#include "bot/model/tested_runs.h"

#include <string.h>

static guint
set_hash (gconstpointer data)
{
  const TestResults *set = data;
  guint hash = set->others;
  for (guint i = 0; i < set->stretches->len; i++)
    {
      const TestStretch *stretch = &g_array_index (set->stretches, TestStretch, i);
      hash = (hash * 31 + (guint)stretch->first) * 31 + stretch->count;
    }
  return hash;
}

static gboolean
set_equal (gconstpointer a, gconstpointer b)
{
  const TestResults *first = a, *second = b;
  return first->others == second->others && first->stretches->len == second->stretches->len
         && (first->stretches->len == 0
             || memcmp (first->stretches->data, second->stretches->data,
                        first->stretches->len * sizeof (TestStretch))
                    == 0);
}

TestedRuns *
tested_runs_new (void)
{
  TestedRuns *tested = g_new (TestedRuns, 1);
  *tested =
      (TestedRuns){ g_array_new (FALSE, FALSE, sizeof (TestedRun)),
                    g_hash_table_new_full (set_hash, set_equal, (GDestroyNotify)test_results_free, NULL),
                    g_byte_array_new (), 1 };
  return tested;
}

TestedRuns *
tested_runs_ref (TestedRuns *tested)
{
  tested->holders++;
  return tested;
}

void
tested_runs_unref (TestedRuns *tested)
{
  if (--tested->holders > 0)
    return;
  g_array_unref (tested->runs);
  g_hash_table_unref (tested->sets);
  g_byte_array_unref (tested->quiet);
  g_free (tested);
}

gsize
tested_runs_size (const TestedRuns *tested)
{
  gsize bytes = tested->runs->len * sizeof (TestedRun) + tested->quiet->len;
  g_autoptr (GList) sets = g_hash_table_get_keys (tested->sets);
  for (GList *set = sets; set != NULL; set = set->next)
    bytes += ((const TestResults *)set->data)->stretches->len * sizeof (TestStretch);
  return bytes;
}

static void
note_quiet (GByteArray *quiet, const TestStretch *stretch)
{
  guint known = quiet->len, end = (guint)stretch->first + stretch->count;
  if (end > known)
    memset (g_byte_array_set_size (quiet, end)->data + known, FALSE, end - known);
  memset (quiet->data + stretch->first, TRUE, stretch->count);
}

const TestResults *
tested_runs_share (TestedRuns *tested, const TestResults *results)
{
  g_autoptr (TestResults) set = test_results_new ();
  set->others = results->others;
  for (guint i = 0; i < results->stretches->len; i++)
    {
      TestStretch stretch = g_array_index (results->stretches, TestStretch, i);
      if (stretch.outcome == TEST_PASSED || stretch.outcome == TEST_SKIPPED)
        note_quiet (tested->quiet, &stretch);

      stretch.outcome = test_outcome_ran (stretch.outcome) ? TEST_PASSED : stretch.outcome;
      TestStretch *last =
          i > 0 ? &g_array_index (set->stretches, TestStretch, set->stretches->len - 1) : NULL;
      if (last != NULL && last->outcome == stretch.outcome && last->first + last->count == stretch.first)
        last->count += stretch.count;
      else
        g_array_append_val (set->stretches, stretch);
    }

  const TestResults *known = g_hash_table_lookup (tested->sets, set);
  if (known != NULL)
    return known;
  g_hash_table_add (tested->sets, set);
  return g_steal_pointer (&set);
}

gboolean
tested_runs_list_when_quiet (const TestedRuns *tested, TestId test)
{
  return test < tested->quiet->len && tested->quiet->data[test];
}

Coverage
tested_run_coverage (const TestedRun *run, TestId test, gboolean listed_when_quiet)
{
  switch (test_results_get (run->tests, test))
    {
    case TEST_UNKNOWN:
      return COVERAGE_UNKNOWN;
    case TEST_ABSENT:
      return listed_when_quiet && run->tests->stretches->len > 0 ? COVERAGE_NOT_RUN : COVERAGE_UNLISTED;
    case TEST_SKIPPED:
      return COVERAGE_NOT_RUN;
    default:
      return COVERAGE_RAN;
    }
}
