/* Tests by their results, for `tests`, `test` and their pages. docs/tests.md explains the words. */
#pragma once

#include "bot/facts/test_history.h"

typedef struct
{
  TestQuery runs;
  const char *by;        /* failing, flaky, slow, broken, worse or component; anything else is ERROR_USAGE */
  const char *component; /* only its tests; or NULL */
  const char *text;      /* only the tests whose names have it, in any letter case; or NULL */
  int limit;             /* 0 for all */
} TestRanking;

/* [TEST], the worst first. A TEST is
 *
 *   {test, component, runs, failed, rate, low, high, flaked, flake_rate, skipped, seconds, last_failed,
 *    flips, flaky, wrapper, broken: {since, failed} or null,
 *    previous: {release, runs, failed, rate, worse, current: {release, runs, failed, rate}} or null}
 *
 * By component it is [{component, tests, failing, flaky, broken, worse, runs, failed, rate, worst}]: counts
 * of tests, the sums of their results, and the name of the worst. `component` is null for nobody's. */
json_object *tests_view (Bot *bot, const TestRanking *ranking, GError **error);

/* The test that has @name, or else the only one that it spells or is part of: a TEST with project_put () and
 *
 *   {since, unknown, by_day: [{date} + COUNT], by_payload: [{payload} + COUNT],
 *    by_variant: [{variant, value} + COUNT], by_job: [{job} + COUNT],
 *    subjects: [put_bug_heading () + {runs}, or {cluster, title, runs}], latest_failures: [run_to_json ()]}
 *
 * A COUNT is {runs, failed, flaked, rate}. Days and payloads go oldest first, and the rest worst first.
 * `unknown` counts the runs that may have run it. ERROR_NOT_FOUND if no test fits, and ERROR_USAGE, with some
 * of their names, if several do. */
json_object *test_view (Bot *bot, const char *name, const TestQuery *query, GError **error);
