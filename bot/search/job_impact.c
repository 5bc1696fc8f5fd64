#include "bot/search/job_impact.h"
#include "bot/model/run_rule.h"

#include <string.h>

typedef struct
{
  char *job;
  int runs; /* with every result */
  Count failures;
  int matched;
  int matched_failures;
  int matched_flakes;
} SearchTally;

struct JobImpacts
{
  GHashTable *by_job;
  SearchTally total;
};

JobImpacts *
job_impacts_new (void)
{
  JobImpacts *impacts = g_new0 (JobImpacts, 1);
  impacts->by_job = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return impacts;
}

void
job_impacts_free (JobImpacts *impacts)
{
  g_hash_table_unref (impacts->by_job);
  g_free (impacts);
}

static void
tally_add (SearchTally *tally, RunResult result, RunMatch match)
{
  Count own = run_result_count (result);
  tally->runs++;
  tally->failures = count_plus (tally->failures, own);
  tally->matched += match != MATCHED_NOWHERE;
  tally->matched_failures += own.matched > 0 && match == MATCHED;
  tally->matched_flakes += own.matched > 0 && match == MATCHED_IN_FLAKES;
}

void
job_impacts_add (JobImpacts *impacts, const char *job, RunResult result, RunMatch match)
{
  SearchTally *tally = g_hash_table_lookup (impacts->by_job, job);
  if (tally == NULL)
    {
      tally = g_new0 (SearchTally, 1);
      tally->job = g_strdup (job);
      g_hash_table_insert (impacts->by_job, tally->job, tally);
    }
  tally_add (tally, result, match);
  tally_add (&impacts->total, result, match);
}

static double
share (int part, int whole)
{
  return whole > 0 ? (double)part / whole : 0;
}

static int
compare_impact (gconstpointer left, gconstpointer right)
{
  const SearchTally *a = left, *b = right;
  double lead = share (a->matched_failures, a->failures.runs) - share (b->matched_failures, b->failures.runs);
  if (lead != 0)
    return lead > 0 ? -1 : 1;
  return a->matched != b->matched ? b->matched - a->matched : strcmp (a->job, b->job);
}

static void
tally_put (const SearchTally *tally, json_object *shown)
{
  json_put_string (shown, "job", tally->job);
  json_put_int (shown, "runs", tally->runs);
  json_put_int (shown, "failed", tally->failures.matched);
  json_put_int (shown, "aborted", tally->runs - tally->failures.runs);
  json_put_int (shown, "matched", tally->matched);
  json_put_int (shown, "matched_failures", tally->matched_failures);
  json_put_int (shown, "matched_others", tally->matched - tally->matched_failures - tally->matched_flakes);
  json_put_int (shown, "matched_flakes", tally->matched_flakes);
  json_put_real (shown, "failure_rate", count_rate (tally->failures));
  json_put_real (shown, "match_rate",
                 tally->failures.matched > 0 ? share (tally->matched_failures, tally->failures.matched)
                                             : share (tally->matched, tally->runs));
  json_put_real (shown, "impact", share (tally->matched_failures, tally->failures.runs));
}

void
job_impacts_put (const JobImpacts *impacts, json_object *result)
{
  tally_put (&impacts->total, json_put_object (result, "total"));
  json_object *jobs = json_put_array (result, "jobs");
  g_autoptr (GList) tallies = g_list_sort (g_hash_table_get_values (impacts->by_job), compare_impact);
  for (GList *item = tallies; item != NULL && ((SearchTally *)item->data)->matched > 0; item = item->next)
    tally_put (item->data, json_append_object (jobs));
}
