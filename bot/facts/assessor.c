/* Gathers a subject's tallies from the store, for the pure functions of measurements.h. */
#include "bot/facts/assessment.h"

#include "bot/facts/culprit_revert.h"
#include "bot/facts/logged_passes.h"
#include "bot/measure/subject_counts.h"
#include "bot/model/version.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_measures.h"
#include "bot/util/error.h"

/* A subject's test is one that fails in this share of its latest runs. */
#define OWN_TEST_SHARE 0.8
#define OWN_TEST_SAMPLE 50
#define OWN_TEST_CANDIDATES 4
#define REPORTED_SHARE 0.25

struct Assessor
{
  Bot *bot;
  GStrv releases;
  GHashTable *tallies;  /* release to Tallies, with no subject's counts */
  GHashTable *tested;   /* release to TestedRuns */
  GHashTable *failures; /* TestId to its linked */
};

Assessor *
assessor_new (Bot *bot)
{
  Assessor *assessor = g_new0 (Assessor, 1);
  assessor->bot = bot;
  assessor->tallies = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)tallies_free);
  assessor->tested =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)tested_runs_unref);
  assessor->failures = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  return assessor;
}

void
assessor_free (Assessor *assessor)
{
  if (assessor == NULL)
    return;
  g_strfreev (assessor->releases);
  g_hash_table_unref (assessor->tallies);
  g_hash_table_unref (assessor->tested);
  g_hash_table_unref (assessor->failures);
  g_free (assessor);
}

static Tallies *
copy_tallies (Assessor *assessor, const char *release, GError **error)
{
  Tallies *tallies = g_hash_table_lookup (assessor->tallies, release);
  if (tallies == NULL)
    {
      tallies = store_tallies (assessor->bot->store, release, assessor->bot->now, error);
      if (tallies == NULL)
        return NULL;
      g_hash_table_insert (assessor->tallies, g_strdup (release), tallies);
    }
  return tallies_copy (tallies);
}

/* Borrowed. */
static GArray *
test_counted_runs (Assessor *assessor, TestId test, GError **error)
{
  GArray *linked = g_hash_table_lookup (assessor->failures, GSIZE_TO_POINTER (test));
  if (linked == NULL)
    {
      linked = store_test_counted_runs (assessor->bot->store, test, assessor->bot->now, error);
      if (linked != NULL)
        g_hash_table_insert (assessor->failures, GSIZE_TO_POINTER (test), linked);
    }
  return linked;
}

/* Borrowed. */
static const TestedRuns *
tested_runs_of (Assessor *assessor, const char *release, GError **error)
{
  TestedRuns *tested = g_hash_table_lookup (assessor->tested, release);
  if (tested == NULL)
    {
      tested = store_tested_runs (assessor->bot->store, release, assessor->bot->now, TRUE, error);
      if (tested != NULL)
        g_hash_table_insert (assessor->tested, g_strdup (release), tested);
    }
  return tested;
}

/* Choosing the release */

static int
compare_matches (gconstpointer a, gconstpointer b, gpointer matches)
{
  const char *first = *(const char *const *)a, *second = *(const char *const *)b;
  int order = GPOINTER_TO_INT (g_hash_table_lookup (matches, second))
              - GPOINTER_TO_INT (g_hash_table_lookup (matches, first));
  return order != 0 ? order : version_compare (second, first);
}

static GStrv
releases_by_matches (GArray *linked)
{
  g_autoptr (GHashTable) matches = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < linked->len; i++)
    {
      gpointer release = (gpointer)g_array_index (linked, CountedRun, i).release;
      g_hash_table_insert (matches, release,
                           GINT_TO_POINTER (GPOINTER_TO_INT (g_hash_table_lookup (matches, release)) + 1));
    }
  guint count = 0;
  g_autofree gpointer *releases = g_hash_table_get_keys_as_array (matches, &count);
  g_qsort_with_data (releases, (int)count, sizeof (gpointer), compare_matches, matches);
  return g_strdupv ((GStrv)releases);
}

static const char *
find_own_release (const Bug *bug, GStrv releases)
{
  const char *versions[] = { bug->target_release, bug->version };
  for (guint i = 0; i < G_N_ELEMENTS (versions); i++)
    for (GStrv release = releases; *release != NULL; release++)
      {
        gsize length = strlen (*release);
        if (length > 0 && g_str_has_prefix (versions[i], *release)
            && (versions[i][length] == '.' || versions[i][length] == '\0'))
          return *release;
      }
  return NULL;
}

static const char *
choose_release (Assessor *assessor, const Bug *bug, GStrv matched)
{
  GStrv among = *matched != NULL ? matched : assessor->releases;
  const char *release = bug != NULL ? find_own_release (bug, among) : NULL;
  if (release == NULL)
    release = *matched != NULL ? *matched : version_newest (among, NULL);
  return release != NULL ? release : "";
}

/* Counting */

/* The latest of @matches. A run with no full report names no test, so it is left out where enough have one.
 */
static GArray *
own_test_sample (const GArray *matches)
{
  guint start = matches->len - MIN (matches->len, OWN_TEST_SAMPLE);
  GArray *sample = g_array_new (FALSE, FALSE, sizeof (CountedRun));
  for (guint i = start; i < matches->len; i++)
    if (!g_array_index (matches, CountedRun, i).blind)
      g_array_append_val (sample, g_array_index (matches, CountedRun, i));
  if (sample->len >= REPORTED_SHARE * (matches->len - start))
    return sample;
  return g_array_append_vals (g_array_set_size (sample, 0), &g_array_index (matches, CountedRun, start),
                              matches->len - start);
}

/* Of the tests that nearly always fail with the subject, the one whose text shows it, or else the one that
 * fails least otherwise. */
static gboolean
find_own_test (Assessor *assessor, Assessment *assessment, GError **error)
{
  g_autoptr (GArray) sample = own_test_sample (assessment->matches);
  g_autoptr (json_object) tests =
      store_common_tests (assessor->bot->store, assessment->subject, sample, OWN_TEST_CANDIDATES, error);
  if (tests == NULL)
    return FALSE;

  guint fewest = G_MAXUINT;
  JSON_FOREACH (test, tests)
    {
      if (json_get_int (test, "runs") < OWN_TEST_SHARE * sample->len)
        continue;
      if (2 * json_get_int (test, "cited") > sample->len)
        {
          assessment->test = json_get_int (test, "id");
          break;
        }
      GArray *failures = test_counted_runs (assessor, json_get_int (test, "id"), error);
      if (failures == NULL)
        return FALSE;
      if (failures->len < fewest)
        assessment->test = json_get_int (test, "id");
      fewest = MIN (fewest, failures->len);
    }
  return TRUE;
}

static gboolean
count_test (Assessor *assessor, TestId test, const char *release, Tallies *tallies, GArray *matches,
            GError **error)
{
  if (test == 0)
    return TRUE;
  GArray *failures = test_counted_runs (assessor, test, error);
  if (failures == NULL)
    return FALSE;

  const TestedRuns *tested = tested_runs_of (assessor, release, error);
  if (tested == NULL)
    return FALSE;
  subject_count_test (tallies, matches, test, failures, tested);
  return TRUE;
}

static CodeState
code_state (const FixTrail *trail, const char *release, const Step *step, const char *from)
{
  FixPresence presence = step->stream != NULL ? fix_trail_presence (trail, step->name) : FIX_UNKNOWN;
  if (presence != FIX_PRESENT)
    return presence == FIX_ABSENT ? CODE_UNFIXED : CODE_UNKNOWN;

  /* A starting version that nobody described may well lack the fix, so it cannot speak against it. */
  gboolean same_release = from != NULL && (*release == '\0' || version_in_release (from, release));
  return same_release && fix_trail_presence (trail, from) != FIX_PRESENT ? CODE_FIXED_FROM_UNFIXED
                                                                         : CODE_FIXED;
}

static gboolean
count_own_release (Assessor *assessor, Assessment *assessment, GArray *linked, GError **error)
{
  Tallies *tallies = assessment->tallies = copy_tallies (assessor, assessment->release, error);
  if (tallies == NULL)
    return FALSE;
  assessment->matches = subject_count_matches (tallies, linked);
  gboolean has_fix = assessment->trail != NULL && fix_trail_has_fix (assessment->trail);
  if (has_fix)
    FOREACH_CELL (cell, tallies)
      cell->code =
          code_state (assessment->trail, assessment->release, tallies_step (tallies, cell->step), cell->from);
  if (!find_own_test (assessor, assessment, error))
    return FALSE;
  if (assessment->test != 0 || !has_fix)
    return count_test (assessor, assessment->test, assessment->release, tallies, assessment->matches, error);

  const TestedRuns *tested = tested_runs_of (assessor, assessment->release, error);
  return tested != NULL && logged_passes_count (assessor->bot, assessment, tested, error);
}

/* There, the bug's runs are linked to its clone if it has one. */
static Tallies *
count_previous_release (Assessor *assessor, const Assessment *assessment, GArray *own, GError **error)
{
  Bot *bot = assessor->bot;
  g_autoptr (GArray) linked =
      assessment->subject.bug != 0
          ? store_clone_counted_runs (bot->store, assessment->subject.bug, bot->now, error)
          : g_array_ref (own);
  g_autoptr (Tallies) tallies =
      linked != NULL ? copy_tallies (assessor, assessment->previous_release, error) : NULL;
  if (tallies == NULL)
    return NULL;
  g_autoptr (GArray) matches = subject_count_matches (tallies, linked);
  return count_test (assessor, assessment->test, assessment->previous_release, tallies, matches, error)
             ? g_steal_pointer (&tallies)
             : NULL;
}

static gboolean
measure (Assessor *assessor, Assessment *assessment, GArray *linked, GError **error)
{
  if (!count_own_release (assessor, assessment, linked, error))
    return FALSE;

  g_autoptr (Tallies) previous = NULL;
  assessment->previous_release = g_intern_string (version_newest (assessor->releases, assessment->release));
  if (assessment->previous_release != NULL
      && (previous = count_previous_release (assessor, assessment, linked, error)) == NULL)
    return FALSE;

  gboolean has_fix = assessment->trail != NULL && fix_trail_has_fix (assessment->trail);
  assessment->measurements = measurements_take (assessment->tallies, previous, has_fix, assessor->bot->now);
  assessment_complete (assessment);
  return TRUE;
}

/* Takes over @trail. */
static gboolean
measure_anew (Assessor *assessor, Assessment *assessment, FixTrail *trail, GArray *linked, GError **error)
{
  fix_trail_free (assessment->trail);
  assessment->trail = trail;
  measurements_clear (&assessment->measurements);
  g_clear_pointer (&assessment->matches, g_array_unref);
  g_clear_pointer (&assessment->tallies, tallies_free);
  return measure (assessor, assessment, linked, error);
}

/* For a bug with no named fix. Where failures go on after the revert, the suspect was innocent. */
static gboolean
try_culprit_revert (Assessor *assessor, Assessment *assessment, GArray *linked, GError **error)
{
  Change *revert = NULL;
  if (!culprit_revert_find (assessor->bot, assessment, &revert, error))
    return FALSE;
  if (revert == NULL)
    return TRUE;

  FixTrail *trail = fix_trail_of_change (assessor->bot, revert, FIX_FROM_REVERT, error);
  if (trail == NULL || !measure_anew (assessor, assessment, trail, linked, error))
    return FALSE;
  const FixStatus *fix = &assessment->measurements.fix;
  if (fix->stopped == 0 && (fix->after.matched == 0 || fix->state == FIX_STATE_FIXED))
    return TRUE;

  trail = fix_trail_load (assessor->bot, assessment->subject.bug, error);
  return trail != NULL && measure_anew (assessor, assessment, trail, linked, error);
}

Assessment *
assessor_assess (Assessor *assessor, Subject subject, const char *release, GError **error)
{
  Bot *bot = assessor->bot;
  if (assessor->releases == NULL && (assessor->releases = store_tallied_releases (bot->store, error)) == NULL)
    return NULL;
  if (release != NULL && !g_strv_contains ((const char *const *)assessor->releases, release))
    return fail_null_with (error, ERROR_NOT_FOUND, "no runs of release \"%s\" are stored", release);

  g_autoptr (Assessment) assessment = g_new0 (Assessment, 1);
  g_autoptr (Bug) bug = NULL;
  assessment->subject = (Subject){ subject.bug, g_strdup (subject.cluster) };
  if (subject.bug != 0)
    {
      bug = store_bugs_get (bot->store, subject.bug, BUG_FIELDS_ONLY, error);
      if (bug == NULL)
        return NULL;
      assessment->trail = fix_trail_load (bot, subject.bug, error);
      if (assessment->trail == NULL)
        return NULL;
    }

  g_autoptr (GArray) linked = store_subject_counted_runs (bot->store, subject, bot->now, error);
  if (linked == NULL)
    return NULL;
  assessment->releases = releases_by_matches (linked);
  assessment->release =
      g_strdup (release != NULL ? release : choose_release (assessor, bug, assessment->releases));
  if (!measure (assessor, assessment, linked, error))
    return NULL;
  gboolean lacks_fix = assessment->trail != NULL && assessment->trail->tracks->len == 0;
  if (lacks_fix && !try_culprit_revert (assessor, assessment, linked, error))
    return NULL;
  return g_steal_pointer (&assessment);
}
