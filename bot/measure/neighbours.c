#include "bot/measure/neighbours.h"

#include "bot/measure/scope.h"

/* The chance that a fault at the rate in scope would leave the runs called unaffected all clean. */
#define MISSED_FAULT 0.05

#define MAX_UNTESTED 50

int
runs_to_judge (Count rate)
{
  return clean_runs_needed (wilson_interval (rate).low, MISSED_FAULT);
}

/* Every job's runs on the payloads of the rate. */
static Count *
count_exposed_by_job (const Tallies *tallies, const Measurements *measurements)
{
  Selection selection = measurements->exposed;
  selection.jobs = NULL;
  selection.conclusive = TRUE;
  return tallies_count_by_job (tallies, &selection);
}

/* Untested combinations */

/* A combination is one value, or NULL for any, of each variant. */
typedef struct
{
  const Tallies *tallies;
  const Count *by_job;
  const Scope *scope;
  int runs_needed;
  GPtrArray *variants;
  GPtrArray *values; /* for each variant, an array of the values that it could have */
  const char **combination;
  GArray *untested;
} UntestedSurvey;

static void
add_value (GPtrArray *values, const char *value)
{
  if (!g_str_equal (value, VARIANT_UNSET)
      && !g_ptr_array_find_with_equal_func (values, value, g_str_equal, NULL))
    g_ptr_array_add (values, (char *)value);
}

static GPtrArray *
possible_values (const Tallies *tallies, const Measurements *measurements, const char *variant,
                 char *const *upgrade_kinds)
{
  GPtrArray *values = g_ptr_array_new ();
  gboolean tries_a_kind = FALSE;
  for (guint i = 0; i < tallies->jobs->len; i++)
    {
      const char *value = job_variant (tallies_job (tallies, i), variant);
      gboolean cannot_be_tested = measurements->tests_upgrading && g_str_equal (variant, VARIANT_UPGRADE)
                                  && !is_upgrade (value, NULL);
      if (!cannot_be_tested)
        add_value (values, value);
      tries_a_kind |= values_have (upgrade_kinds, value);
    }

  if (g_str_equal (variant, VARIANT_UPGRADE) && tries_a_kind)
    for (char *const *kind = upgrade_kinds; *kind != NULL; kind++)
      add_value (values, *kind);
  return values;
}

static Count
count_combination (const UntestedSurvey *survey)
{
  Count count = { 0 };
  for (guint job = 0; job < survey->tallies->jobs->len; job++)
    {
      gboolean selected = survey->by_job[job].runs > 0;
      for (guint i = 0; selected && i < survey->variants->len; i++)
        selected = survey->combination[i] == NULL
                   || g_str_equal (survey->combination[i], job_variant (tallies_job (survey->tallies, job),
                                                                        survey->variants->pdata[i]));
      if (selected)
        count = count_plus (count, survey->by_job[job]);
    }
  return count;
}

static gboolean
is_within (const UntestedSurvey *survey, const Scope *listed)
{
  for (guint i = 0; i < survey->variants->len; i++)
    {
      GStrv values = scope_values (listed, survey->variants->pdata[i]);
      if (values != NULL && g_strcmp0 (survey->combination[i], values[0]) != 0)
        return FALSE;
    }
  return TRUE;
}

/* Whether the combination is a listed one, or a part of one. */
static gboolean
is_listed (const UntestedSurvey *survey)
{
  for (guint i = 0; i < survey->untested->len; i++)
    if (is_within (survey, &g_array_index (survey->untested, Untested, i).combination))
      return TRUE;
  return FALSE;
}

static void
untested_clear (gpointer untested)
{
  scope_clear (&((Untested *)untested)->combination);
}

static void
list_if_under (UntestedSurvey *survey, int runs_needed)
{
  if (survey->untested->len >= MAX_UNTESTED)
    return;
  Count count = count_combination (survey);
  if (count.matched > 0 || count.runs >= runs_needed || is_listed (survey))
    return;

  Untested untested = { .runs = count.runs };
  for (guint i = 0; i < survey->variants->len; i++)
    if (survey->combination[i] != NULL)
      scope_set_one (&untested.combination, survey->variants->pdata[i], survey->combination[i]);
  g_array_append_val (survey->untested, untested);
}

static void
try_values (UntestedSurvey *survey, guint variant, int runs_needed)
{
  GPtrArray *values = survey->values->pdata[variant];
  const char *kept = survey->combination[variant];
  for (guint i = 0; i < values->len; i++)
    {
      survey->combination[variant] = values->pdata[i];
      list_if_under (survey, runs_needed);
    }
  survey->combination[variant] = kept;
}

/* Inside the scope, a pair of values that no job runs together is a hole that neither value shows alone. */
static void
try_pairs (UntestedSurvey *survey, guint first)
{
  GPtrArray *values = survey->values->pdata[first];
  for (guint i = 0; i < values->len; i++)
    {
      survey->combination[first] = values->pdata[i];
      for (guint second = first + 1; second < survey->variants->len; second++)
        if (survey->combination[second] == NULL)
          try_values (survey, second, 1);
    }
  survey->combination[first] = NULL;
}

static void
try_neighbours (UntestedSurvey *survey)
{
  list_if_under (survey, survey->runs_needed);
  for (guint i = 0; i < survey->variants->len; i++)
    try_values (survey, i, survey->runs_needed);
  for (guint i = 0; i < survey->variants->len; i++)
    if (survey->combination[i] == NULL)
      try_pairs (survey, i);
}

/* Visits each combination of the scope's own values for the variants from @variant on. */
static void
walk_scope (UntestedSurvey *survey, guint variant)
{
  if (survey->untested->len >= MAX_UNTESTED)
    return;
  while (variant < survey->variants->len
         && scope_values (survey->scope, survey->variants->pdata[variant]) == NULL)
    variant++;
  if (variant == survey->variants->len)
    {
      try_neighbours (survey);
      return;
    }
  for (GStrv value = scope_values (survey->scope, survey->variants->pdata[variant]); *value != NULL; value++)
    {
      survey->combination[variant] = *value;
      walk_scope (survey, variant + 1);
    }
}

GArray *
neighbours_untested (const Tallies *tallies, const Measurements *measurements, char *const *upgrade_kinds)
{
  GArray *untested = g_array_new (FALSE, FALSE, sizeof (Untested));
  g_array_set_clear_func (untested, untested_clear);
  if (measurements->rate.matched == 0)
    return untested;

  g_autoptr (GPtrArray) variants = variant_names (tallies);
  if (variants->len > 0 && g_str_equal (variants->pdata[variants->len - 1], VARIANT_FROM_RELEASE))
    g_ptr_array_set_size (variants, (int)variants->len - 1); /* it follows from the kind of upgrade */
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < variants->len; i++)
    g_ptr_array_add (values, possible_values (tallies, measurements, variants->pdata[i], upgrade_kinds));

  g_autofree Count *by_job = count_exposed_by_job (tallies, measurements);
  g_autofree const char **combination = g_new0 (const char *, variants->len + 1);
  UntestedSurvey survey = { tallies,  by_job, &measurements->scope, runs_to_judge (measurements->rate),
                            variants, values, combination,          untested };
  walk_scope (&survey, 0);
  return untested;
}

GArray *
neighbours_unaffected (const Tallies *tallies, const Measurements *measurements)
{
  GArray *unaffected = g_array_new (FALSE, FALSE, sizeof (Unaffected));
  g_autofree Count *by_job = count_exposed_by_job (tallies, measurements);
  for (guint t = 0; t < measurements->scope.length; t++)
    {
      const ScopeTerm *term = &measurements->scope.terms[t];
      g_autoptr (GArray) values = variant_counts (tallies, by_job, &measurements->scope, term->variant);
      for (guint i = 0; i < values->len; i++)
        {
          ValueCount value = g_array_index (values, ValueCount, i);
          if (!values_have (term->values, value.value) && value.count.matched == 0
              && value.count.runs >= runs_to_judge (measurements->rate))
            g_array_append_vals (unaffected, &(Unaffected){ term->variant, value.value, value.count }, 1);
        }
    }
  return unaffected;
}

static void
confounded_clear (gpointer confounded)
{
  g_strfreev (((Confounded *)confounded)->values);
}

/* The values of @other in scope, if they select the same runs as @variant's do. Otherwise NULL. */
static GStrv
stand_in_values (const Tallies *tallies, const Count *by_job, const Scope *scope, const char *variant,
                 const char *other)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GArray) inside = variant_counts (tallies, by_job, scope, other);
  for (guint i = 0; i < inside->len; i++)
    g_strv_builder_add (builder, g_array_index (inside, ValueCount, i).value);
  g_auto (GStrv) values = g_strv_builder_end (builder);

  /* Where @variant leaves no run out, as beside a list of jobs, anything would do in its place. */
  gboolean leaves_out = FALSE;
  for (guint i = 0; i < tallies->jobs->len; i++)
    {
      const TallyJob *job = tallies_job (tallies, i);
      if (by_job[i].runs == 0 || !scope_selects (scope, job, variant) || scope_selects (scope, job, NULL))
        continue;
      if (values_have (values, job_variant (job, other)))
        return NULL;
      leaves_out = TRUE;
    }
  return leaves_out ? g_steal_pointer (&values) : NULL;
}

GArray *
neighbours_confounded (const Tallies *tallies, const Measurements *measurements)
{
  GArray *confounded = g_array_new (FALSE, FALSE, sizeof (Confounded));
  g_array_set_clear_func (confounded, confounded_clear);
  g_autofree Count *by_job = count_exposed_by_job (tallies, measurements);
  g_autoptr (GPtrArray) variants = variant_names (tallies);
  for (guint i = 0; i < variants->len; i++)
    for (guint j = 0; j < variants->len; j++)
      {
        const char *variant = variants->pdata[i], *other = variants->pdata[j];
        if (scope_values (&measurements->scope, variant) == NULL
            || scope_values (&measurements->scope, other) != NULL
            || g_str_equal (other, VARIANT_FROM_RELEASE))
          continue;
        GStrv values = stand_in_values (tallies, by_job, &measurements->scope, variant, other);
        if (values != NULL)
          g_array_append_vals (confounded, &(Confounded){ other, values, variant }, 1);
      }
  return confounded;
}
