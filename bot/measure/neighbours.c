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
  json_object *scope;
  int runs_needed;
  GPtrArray *variants;
  GPtrArray *values; /* for each variant, an array of the values that it could have */
  const char **combination;
  json_object *untested;
} UntestedSurvey;

static void
add_value (GPtrArray *values, const char *value)
{
  if (!g_str_equal (value, VARIANT_UNSET)
      && !g_ptr_array_find_with_equal_func (values, value, g_str_equal, NULL))
    g_ptr_array_add (values, (char *)value);
}

static GPtrArray *
possible_values (const Tallies *tallies, const char *variant)
{
  GPtrArray *values = g_ptr_array_new ();
  for (guint i = 0; i < tallies->jobs->len; i++)
    add_value (values, job_variant (tallies_job (tallies, i), variant));

  /* A product that upgrades one way also upgrades the other, whether or not a job does. */
  if (g_str_equal (variant, VARIANT_UPGRADE)
      && (g_ptr_array_find_with_equal_func (values, "micro", g_str_equal, NULL)
          || g_ptr_array_find_with_equal_func (values, "minor", g_str_equal, NULL)))
    {
      add_value (values, "micro");
      add_value (values, "minor");
    }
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

/* Whether the combination is a listed one, or a part of one. */
static gboolean
is_listed (const UntestedSurvey *survey)
{
  JSON_FOREACH (entry, survey->untested)
    {
      gboolean within = TRUE;
      JSON_FOREACH (part, json_get (entry, "variants"))
        {
          guint i = 0;
          g_ptr_array_find_with_equal_func (survey->variants, json_get_string (part, "variant"), g_str_equal,
                                            &i);
          within &= g_strcmp0 (survey->combination[i], json_get_string (part, "value")) == 0;
        }
      if (within)
        return TRUE;
    }
  return FALSE;
}

static void
list_if_under (UntestedSurvey *survey, int runs_needed)
{
  if (json_length (survey->untested) >= MAX_UNTESTED)
    return;
  Count count = count_combination (survey);
  if (count.matched > 0 || count.runs >= runs_needed || is_listed (survey))
    return;

  json_object *entry = json_append_object (survey->untested);
  json_put_int (entry, "runs", count.runs);
  json_object *parts = json_put_array (entry, "variants");
  for (guint i = 0; i < survey->variants->len; i++)
    if (survey->combination[i] != NULL)
      {
        json_object *part = json_append_object (parts);
        json_put_string (part, "variant", survey->variants->pdata[i]);
        json_put_string (part, "value", survey->combination[i]);
      }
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
  if (json_length (survey->untested) >= MAX_UNTESTED)
    return;
  while (variant < survey->variants->len
         && json_get (survey->scope, survey->variants->pdata[variant]) == NULL)
    variant++;
  if (variant == survey->variants->len)
    {
      try_neighbours (survey);
      return;
    }
  JSON_FOREACH (value, json_get (survey->scope, survey->variants->pdata[variant]))
    {
      survey->combination[variant] = json_object_get_string (value);
      walk_scope (survey, variant + 1);
    }
}

json_object *
neighbours_untested (const Tallies *tallies, const Measurements *measurements)
{
  if (measurements->rate.matched == 0)
    return json_object_new_array ();

  g_autoptr (GPtrArray) variants = variant_names (tallies);
  if (variants->len > 0 && g_str_equal (variants->pdata[variants->len - 1], VARIANT_FROM_RELEASE))
    g_ptr_array_set_size (variants, (int)variants->len - 1); /* it follows from the kind of upgrade */
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < variants->len; i++)
    g_ptr_array_add (values, possible_values (tallies, variants->pdata[i]));

  g_autofree Count *by_job = count_exposed_by_job (tallies, measurements);
  g_autofree const char **combination = g_new0 (const char *, variants->len + 1);
  UntestedSurvey survey = { tallies,  by_job, measurements->scope, runs_to_judge (measurements->rate),
                            variants, values, combination,         json_object_new_array () };
  walk_scope (&survey, 0);
  return survey.untested;
}

json_object *
neighbours_unaffected (const Tallies *tallies, const Measurements *measurements)
{
  json_object *unaffected = json_object_new_array ();
  g_autofree Count *by_job = count_exposed_by_job (tallies, measurements);
  json_object_object_foreach (measurements->scope, variant, kept)
    {
      g_autoptr (GArray) values = variant_counts (tallies, by_job, measurements->scope, variant);
      for (guint i = 0; i < values->len; i++)
        {
          ValueCount value = g_array_index (values, ValueCount, i);
          if (scope_values_have (kept, value.value) || value.count.matched > 0
              || value.count.runs < runs_to_judge (measurements->rate))
            continue;
          json_object *entry = count_put (json_append_object (unaffected), value.count);
          json_put_string (entry, "variant", variant);
          json_put_string (entry, "value", value.value);
        }
    }
  return unaffected;
}

/* The values of @other in scope, if they select the same runs as @variant's do. Otherwise NULL. */
static json_object *
stand_in_values (const Tallies *tallies, const Count *by_job, json_object *scope, const char *variant,
                 const char *other)
{
  g_autoptr (json_object) values = json_object_new_array ();
  g_autoptr (GArray) inside = variant_counts (tallies, by_job, scope, other);
  for (guint i = 0; i < inside->len; i++)
    json_append_string (values, g_array_index (inside, ValueCount, i).value);

  /* Where @variant leaves no run out, as beside a list of jobs, anything would do in its place. */
  gboolean leaves_out = FALSE;
  for (guint i = 0; i < tallies->jobs->len; i++)
    {
      const TallyJob *job = tallies_job (tallies, i);
      if (by_job[i].runs == 0 || !scope_selects (scope, job, variant) || scope_selects (scope, job, NULL))
        continue;
      if (scope_values_have (values, job_variant (job, other)))
        return NULL;
      leaves_out = TRUE;
    }
  return leaves_out ? g_steal_pointer (&values) : NULL;
}

json_object *
neighbours_confounded (const Tallies *tallies, const Measurements *measurements)
{
  json_object *confounded = json_object_new_array ();
  g_autofree Count *by_job = count_exposed_by_job (tallies, measurements);
  g_autoptr (GPtrArray) variants = variant_names (tallies);
  for (guint i = 0; i < variants->len; i++)
    for (guint j = 0; j < variants->len; j++)
      {
        const char *variant = variants->pdata[i], *other = variants->pdata[j];
        if (json_get (measurements->scope, variant) == NULL || json_get (measurements->scope, other) != NULL
            || g_str_equal (other, VARIANT_FROM_RELEASE))
          continue;
        json_object *values = stand_in_values (tallies, by_job, measurements->scope, variant, other);
        if (values == NULL)
          continue;
        json_object *entry = json_append_object (confounded);
        json_put_string (entry, "variant", other);
        json_put (entry, "values", values);
        json_put_string (entry, "instead_of", variant);
      }
  return confounded;
}
