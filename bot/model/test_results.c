#include "bot/model/test_results.h"

TestResults *
test_results_new (void)
{
  TestResults *results = g_new0 (TestResults, 1);
  results->stretches = g_array_new (FALSE, FALSE, sizeof (TestStretch));
  return results;
}

void
test_results_free (TestResults *results)
{
  g_array_unref (results->stretches);
  g_free (results);
}

void
test_results_append (TestResults *results, TestId test, TestOutcome outcome)
{
  GArray *stretches = results->stretches;
  TestStretch *last = stretches->len > 0 ? &g_array_index (stretches, TestStretch, stretches->len - 1) : NULL;
  if (last != NULL && last->outcome == outcome && last->first + last->count == test)
    last->count++;
  else
    g_array_append_vals (stretches, &(TestStretch){ test, 1, outcome }, 1);
}

TestOutcome
test_results_get (const TestResults *results, TestId test)
{
  for (guint low = 0, high = results->stretches->len; low < high;)
    {
      guint middle = (low + high) / 2;
      const TestStretch *stretch = &g_array_index (results->stretches, TestStretch, middle);
      if (test < stretch->first)
        high = middle;
      else if (test >= stretch->first + stretch->count)
        low = middle + 1;
      else
        return stretch->outcome;
    }
  return results->others;
}

QuietCases *
quiet_cases_new (void)
{
  QuietCases *quiet = g_new0 (QuietCases, 1);
  quiet->cases = g_array_new (FALSE, FALSE, sizeof (QuietCase));
  quiet->names = g_string_new (NULL);
  return quiet;
}

void
quiet_cases_free (QuietCases *quiet)
{
  if (quiet == NULL)
    return;
  g_array_unref (quiet->cases);
  g_string_free (quiet->names, TRUE);
  g_free (quiet);
}
