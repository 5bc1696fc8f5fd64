#include "bot/match/check/precedent.h"

/* So many failures in a row are a break, also of a test that used to be flaky. */
#define BROKEN_STREAK 3
/* A fault that was fixed and came back has two spells too, so two will do only if each is a single run. */
#define FLAKY_SPELLS 3

static const char *const kind_names[] = { "none",      "passing", "other-failure", "ended",
                                          "elsewhere", "flaky",   "failing" };

/* The trials of one job with one set of variants. */
typedef struct
{
  Precedent precedent;
  const Trial *newest, *oldest;
  const Run *latest_pass;
  int spells; /* of failures alike, with passes between them */
  gboolean in_spell;
  gboolean has_both_outcomes; /* in one run, or on one commit */
} PrecedentSeries;

static gboolean
differ_on_one_commit (const Trial *first, const Trial *second)
{
  return first->run->payload != NULL && g_strcmp0 (first->run->payload, second->run->payload) == 0
         && MIN (first->outcome, second->outcome) == TRIAL_PASSED
         && MAX (first->outcome, second->outcome) == TRIAL_FAILED_ALIKE;
}

/* @trial is older than those added before. */
static void
series_add (PrecedentSeries *series, const Trial *trial)
{
  Precedent *precedent = &series->precedent;
  gboolean failed = trial->outcome == TRIAL_FAILED_ALIKE, flaked = trial->outcome == TRIAL_FLAKED_ALIKE;
  if (precedent->runs == 0 || (precedent->alike == 0 && (failed || flaked)))
    precedent->latest = trial->run;
  if (failed && precedent->streak == precedent->runs)
    {
      precedent->streak++;
      precedent->since = trial->run;
    }
  precedent->runs++;
  precedent->alike += failed || flaked;

  series->spells += failed && !series->in_spell;
  if (trial->outcome != TRIAL_FAILED_OTHERWISE)
    series->in_spell = failed;
  if (trial->outcome == TRIAL_PASSED && series->latest_pass == NULL)
    series->latest_pass = trial->run;
  series->has_both_outcomes |=
      flaked || (series->oldest != NULL && differ_on_one_commit (trial, series->oldest));
  series->oldest = trial;
}

static PrecedentSeries *
series_of (GArray *all, const Trial *trial)
{
  for (guint i = 0; i < all->len; i++)
    {
      PrecedentSeries *series = &g_array_index (all, PrecedentSeries, i);
      const Run *run = series->newest->run;
      if (g_str_equal (run->job, trial->run->job) && json_object_equal (run->variants, trial->run->variants))
        return series;
    }
  g_array_append_vals (all, &(PrecedentSeries){ .newest = trial }, 1);
  return &g_array_index (all, PrecedentSeries, all->len - 1);
}

static gboolean
is_flaky (const PrecedentSeries *series)
{
  return series->has_both_outcomes || series->spells >= FLAKY_SPELLS
         || (series->spells > 1 && series->spells == series->precedent.alike);
}

/* Whether a series that is at least as like @job has passed since @failing began to fail. */
static gboolean
passes_meanwhile (const GArray *all, const PrecedentSeries *failing, const char *job, gboolean is_of_a_test)
{
  gboolean any_job_counts = is_of_a_test && !g_str_equal (failing->newest->run->job, job);
  for (guint i = 0; i < all->len; i++)
    {
      const PrecedentSeries *other = &g_array_index (all, PrecedentSeries, i);
      if (other != failing && other->latest_pass != NULL && other->precedent.streak == 0
          && other->latest_pass->finished >= failing->precedent.since->finished
          && (any_job_counts || g_str_equal (other->latest_pass->job, job)))
        return TRUE;
    }
  return FALSE;
}

static PrecedentKind
series_kind (const GArray *all, const PrecedentSeries *series, const char *job, gboolean is_of_a_test)
{
  const Precedent *precedent = &series->precedent;
  if (precedent->streak < BROKEN_STREAK && is_flaky (series))
    return PRECEDENT_FLAKY;
  if (precedent->streak > 0)
    return passes_meanwhile (all, series, job, is_of_a_test) ? PRECEDENT_ELSEWHERE : PRECEDENT_FAILING;
  if (precedent->alike > 0)
    return PRECEDENT_ENDED;
  if (!is_of_a_test && !g_str_equal (series->newest->run->job, job))
    return PRECEDENT_NONE;
  return series->newest->outcome == TRIAL_PASSED ? PRECEDENT_PASSING : PRECEDENT_OTHER_FAILURE;
}

Precedent
precedent_find (const GArray *trials, const char *job, gboolean is_of_a_test)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (PrecedentSeries));
  for (guint i = 0; i < trials->len; i++)
    series_add (series_of (all, &g_array_index (trials, Trial, i)), &g_array_index (trials, Trial, i));

  Precedent best = { PRECEDENT_NONE };
  for (guint i = 0; i < all->len; i++)
    {
      const PrecedentSeries *series = &g_array_index (all, PrecedentSeries, i);
      Precedent found = series->precedent;
      found.kind = series_kind (all, series, job, is_of_a_test);
      if (found.kind > best.kind || (found.kind == best.kind && g_str_equal (found.latest->job, job)))
        best = found;
    }
  return best;
}

const char *
precedent_kind_name (PrecedentKind kind)
{
  return kind_names[kind];
}
