/* An assessment as the facts that commands, policies and pages show. */
#include "bot/facts/assessment.h"

#include "bot/facts/project.h"
#include "bot/measure/neighbours.h"
#include "bot/measure/scope.h"
#include "bot/ports/store_runs.h"

#define EXAMPLES 3

/* Examples from different jobs are looked for among this many of the latest runs. */
#define EXAMPLE_POOL 30

static const char *
step_name (const Tallies *tallies, int step)
{
  return step >= 0 && step < (int)tallies->steps->len ? tallies_step (tallies, step)->name : NULL;
}

static gboolean
put_examples (json_object *facts, Bot *bot, const Assessment *assessment, const Selection *selection,
              GError **error)
{
  g_autoptr (GArray) pool = assessment_counted_runs (assessment, selection, EXAMPLE_POOL);
  g_autofree gboolean *shown = g_new0 (gboolean, assessment->tallies->jobs->len + 1);
  gboolean taken[EXAMPLE_POOL] = { 0 };
  json_object *examples = json_put_array (facts, "examples");
  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < pool->len && json_length (examples) < EXAMPLES; i++)
      {
        const CountedRun *match = &g_array_index (pool, CountedRun, i);
        int job = tallies_find_cell (assessment->tallies, match->cell)->job;
        if (taken[i] || (pass == 0 && shown[job]))
          continue;
        g_autoptr (Run) run = store_run_get (bot->store, match->run, error);
        if (run == NULL)
          return FALSE;
        json_append (examples, run_to_json (run));
        taken[i] = shown[job] = TRUE;
      }
  return TRUE;
}

static void
put_untested (json_object *facts, GArray *found)
{
  json_object *untested = json_put_array (facts, "untested");
  json_object *list = json_put_array (facts, "untested_list");
  for (guint i = 0; i < found->len; i++)
    {
      const Untested *each = &g_array_index (found, Untested, i);
      json_object *combination = json_append_object (untested);
      json_object *entry = json_append_object (list);
      json_put_int (entry, "runs", each->runs);
      json_object *parts = json_put_array (entry, "variants");
      for (guint t = 0; t < each->combination.length; t++)
        {
          const ScopeTerm *term = &each->combination.terms[t];
          json_object *part = json_append_object (parts);
          json_put_string (part, "variant", term->variant);
          json_put_string (part, "value", term->values[0]);
          json_put_string (combination, term->variant, term->values[0]);
        }
    }
}

static void
put_scope (json_object *facts, const ImpactConfig *config, const Tallies *tallies,
           const Measurements *measurements)
{
  json_put (facts, "scope", scope_to_json (&measurements->scope));
  json_put (facts, "scope_list", scope_to_list (&measurements->scope));

  g_autoptr (GArray) confounded = neighbours_confounded (tallies, measurements);
  json_object *list = json_put_array (facts, "confounded");
  for (guint i = 0; i < confounded->len; i++)
    {
      const Confounded *each = &g_array_index (confounded, Confounded, i);
      json_object *entry = json_append_object (list);
      json_put_string (entry, "variant", each->variant);
      json_put_strings (entry, "values", each->values);
      json_put_string (entry, "instead_of", each->instead_of);
    }

  g_autoptr (GArray) unaffected = neighbours_unaffected (tallies, measurements);
  list = json_put_array (facts, "unaffected");
  for (guint i = 0; i < unaffected->len; i++)
    {
      const Unaffected *each = &g_array_index (unaffected, Unaffected, i);
      json_object *entry = count_put (json_append_object (list), each->count);
      json_put_string (entry, "variant", each->variant);
      json_put_string (entry, "value", each->value);
    }

  g_autoptr (GArray) untested = neighbours_untested (tallies, measurements, config->upgrade_kinds);
  put_untested (facts, untested);
}

/* The part of the rate's steps from its first match to its last, and the clean runs around that. */
static void
put_struck (json_object *facts, const Tallies *tallies, const Count *series, int first, int last)
{
  int clean = 0;
  for (; first <= last && series[first].matched == 0; first++)
    clean += series[first].runs;
  for (; last >= first && series[last].matched == 0; last--)
    clean += series[last].runs;
  if (first > last)
    return;

  json_object *struck = json_put_object (facts, "struck");
  json_put_string (struck, "from", step_name (tallies, first));
  json_put_string (struck, "to", step_name (tallies, last));
  json_put_bool (struck, "is_one", first == last);
  json_put_time (struck, "since", tallies_step (tallies, first)->time);
  json_put_time (struck, "until", tallies_step (tallies, last)->time);
  json_put_int (struck, "clean_around", clean);
}

static void
put_rate (json_object *facts, const Tallies *tallies, const Measurements *measurements)
{
  g_autofree Count *series = tallies_count_by_step (tallies, &measurements->exposed);
  int first = measurements->exposed.span.start, last = measurements->exposed.span.end - 1;
  while (first <= last && series[first].runs == 0)
    first++;
  while (last >= first && series[last].runs == 0)
    last--;

  json_object *rate = count_put (json_put_object (facts, "rate"), measurements->rate);
  json_put_string (rate, "from", first <= last ? step_name (tallies, first) : NULL);
  json_put_string (rate, "to", first <= last ? step_name (tallies, last) : NULL);
  json_put_bool (
      rate, "by_day",
      first <= last
          && (tallies_step (tallies, first)->stream == NULL || tallies_step (tallies, last)->stream == NULL));
  json_put_time (rate, "since", first <= last ? tallies_step (tallies, first)->time : 0);
  json_put_time (rate, "until", first <= last ? tallies_step (tallies, last)->time : 0);
  put_struck (rate, tallies, series, first, last);

  Selection conclusive = measurements->exposed;
  conclusive.conclusive = TRUE;
  json_put_int (rate, "masked", measurements->rate.runs - tallies_count (tallies, &conclusive).runs);

  Selection everywhere = measurements->exposed;
  everywhere.jobs = NULL;
  count_put (json_put_object (facts, "outside"),
             count_minus (tallies_count (tallies, &everywhere), measurements->rate));
  count_put (json_put_object (facts, "total"), measurements->total);
  json_put_string (facts, "ended", step_name (tallies, measurements->exposed.span.end));
}

static json_object *
onset_to_json (const Assessment *assessment)
{
  const Onset *onset = &assessment->measurements.onset;
  if (!onset->found)
    return NULL;
  json_object *facts = json_object_new_object ();
  json_put_string (facts, "earliest", assessment->onset.earliest);
  json_put_string (facts, "latest", assessment->onset.latest);
  json_put_string (facts, "likeliest", assessment->onset.likeliest);
  json_put_string (facts, "last_good", assessment->onset.last_good);
  json_put_bool (facts, "exact", g_str_equal (assessment->onset.earliest, assessment->onset.latest));
  json_put_bool (facts, "streak", assessment->measurements.is_streak);
  json_put_bool (facts, "by_day", assessment->onset.by_day);
  json_put_time (facts, "since", tallies_step (assessment->tallies, onset->likeliest)->time);
  count_put (json_put_object (facts, "before"), onset->before);
  return facts;
}

static void
put_comparison (json_object *facts, const Assessment *assessment)
{
  const ReleaseComparison *comparison = &assessment->measurements.comparison;
  json_put_string (facts, "regression", regression_name (comparison->regression));
  json_object *entry = count_put (json_put_object (facts, "comparison"), comparison->previous);
  json_put_string (entry, "reason", regression_reason_name (comparison->reason));
  json_put_string (entry, "release", assessment->previous_release);
  json_put_int (entry, "runs_needed", comparison->runs_needed);
}

/* Failures that finished after @payload was built, on payloads without the fix. They only look like a return.
 */
static int
count_late_failures (const Assessment *assessment, const char *payload)
{
  const Tallies *tallies = assessment->tallies;
  gint64 shipped = G_MAXINT64;
  for (guint i = 0; i < tallies->steps->len; i++)
    if (g_strcmp0 (tallies_step (tallies, i)->name, payload) == 0)
      shipped = tallies_step (tallies, i)->time;

  int late = 0;
  for (guint i = 0; i < assessment->matches->len; i++)
    {
      const CountedRun *match = &g_array_index (assessment->matches, CountedRun, i);
      late += match->finished > shipped && tallies_find_cell (tallies, match->cell)->code == CODE_UNFIXED;
    }
  return late;
}

static json_object *
outlasted_to_json (const Assessment *assessment)
{
  if (assessment->measurements.fix.stopped == 0)
    return NULL;
  json_object *facts = count_put (json_object_new_object (), assessment->measurements.fix.outlasted);
  json_put_string (facts, "from", assessment_first_with_fix (assessment));
  return facts;
}

static gboolean
put_fix (json_object *facts, Bot *bot, const Assessment *assessment, GError **error)
{
  const FixStatus *status = &assessment->measurements.fix;
  const FixTrail *trail = assessment->trail;
  const char *payload = assessment_fix_payload (assessment);
  Selection unplaced = { tallies_span (assessment->tallies), assessment->measurements.in_scope,
                         ~CODE_BIT (CODE_UNKNOWN) };
  Selection with_fix = { unplaced.span, unplaced.jobs, CODE_BIT (CODE_UNFIXED) | CODE_BIT (CODE_UNKNOWN) };

  json_object *fix = json_put_object (facts, "fix");
  json_put_string (fix, "state", fix_state_name (status->state));
  json_put_string (fix, "payload", payload);
  count_put (json_put_object (fix, "before"), status->before);
  count_put (json_put_object (fix, "after"), status->after);
  count_put (json_put_object (fix, "from_unfixed"), status->from_unfixed);
  count_put (json_put_object (fix, "unplaced"), tallies_count (assessment->tallies, &unplaced));
  json_put (fix, "outlasted", outlasted_to_json (assessment));
  json_put_int (fix, "not_run", status->not_run);
  json_put_int (fix, "unconfirmed", status->unconfirmed);
  json_put_int (fix, "runs_needed", status->runs_needed);
  json_put_int (fix, "late_failures", count_late_failures (assessment, payload));
  json_put_bool (fix, "returned", status->returned);
  json_put_bool (fix, "reverted", trail != NULL && fix_trail_is_reverted (trail));
  json_put_bool (fix, "needs_fix_in_source", status->needs_fix_in_source);
  return put_examples (fix, bot, assessment, &with_fix, error);
}

static void
put_trend (json_object *facts, Trend trend)
{
  json_object *entry = json_put_object (facts, "trend");
  json_put_string (entry, "direction", trend_direction_name (trend.direction));
  count_put (json_put_object (entry, "recent"), trend.recent);
  count_put (json_put_object (entry, "earlier"), trend.earlier);
}

static int
compare_most_matched (gconstpointer a, gconstpointer b)
{
  const ValueCount *first = a, *second = b;
  return second->count.matched - first->count.matched;
}

/* Over the payloads of the rate, so that the two can be read side by side. */
static void
put_jobs (json_object *facts, const Tallies *tallies, const Measurements *measurements)
{
  Selection everywhere_exposed = measurements->exposed;
  everywhere_exposed.jobs = NULL;
  g_autofree Count *by_job = tallies_count_by_job (tallies, &everywhere_exposed);

  g_autoptr (GArray) counts = variant_counts (tallies, by_job, &(Scope){ 0 }, VARIANT_JOB);
  g_array_sort (counts, compare_most_matched);

  json_object *jobs = json_put_array (facts, "jobs");
  for (guint i = 0; i < counts->len && g_array_index (counts, ValueCount, i).count.matched > 0; i++)
    {
      const ValueCount *job = &g_array_index (counts, ValueCount, i);
      json_put_string (count_put (json_append_object (jobs), job->count), "job", job->value);
    }
}

json_object *
assessment_to_json (Bot *bot, const Assessment *assessment, GError **error)
{
  const Measurements *measurements = &assessment->measurements;
  g_autoptr (json_object) facts = json_object_new_object ();
  json_put_nonzero (facts, "bug", assessment->subject.bug);
  json_put_string (facts, "cluster", assessment->subject.cluster);
  json_put_string (facts, "release", assessment->release);
  json_put_strings (facts, "releases", assessment->releases);
  json_put_time (facts, "first_seen", assessment->first_seen);
  json_put_time (facts, "last_seen", assessment->last_seen);
  put_scope (facts, &bot->config->impact, assessment->tallies, measurements);
  put_rate (facts, assessment->tallies, measurements);
  json_put (facts, "onset", onset_to_json (assessment));
  put_comparison (facts, assessment);
  put_trend (facts, measurements->trend);
  put_jobs (facts, assessment->tallies, measurements);
  if (!project_put (bot, facts, error) || !put_fix (facts, bot, assessment, error)
      || !put_examples (facts, bot, assessment, &measurements->exposed, error))
    return NULL;
  return g_steal_pointer (&facts);
}
