#include "bot/measure/scope.h"

#include <math.h>

/* The chance of narrowing a scope that should stay, over all the ways to do so. */
#define FALSE_NARROWING 0.01

/* No scope is narrowed on fewer matches inside it, or fewer runs outside. */
#define MIN_MATCHES 5
#define MIN_RUNS_LEFT_OUT 8

/* A value is left out only if its rate is at most this share of the rate inside,
 * and only while the values left out hold at most this share of the matches. */
#define STRAY_RATE 0.1
#define STRAY_MATCHES 0.05

/* Gains closer than this differ by rounding alone. */
#define TIE 1e-6

const char *
job_variant (const TallyJob *job, const char *variant)
{
  const char *value = json_get_string (job->variants, variant);
  return value != NULL ? value : VARIANT_UNSET;
}

gboolean
scope_values_have (json_object *values, const char *value)
{
  JSON_FOREACH (item, values)
    if (g_str_equal (json_object_get_string (item), value))
      return TRUE;
  return FALSE;
}

gboolean
scope_selects (json_object *scope, const TallyJob *job, const char *except)
{
  json_object_object_foreach (scope, variant, values)
    if (g_strcmp0 (variant, except) != 0 && !scope_values_have (values, job_variant (job, variant)))
      return FALSE;
  return TRUE;
}

gboolean *
scope_jobs (json_object *scope, const Tallies *tallies)
{
  gboolean *selected = g_new (gboolean, tallies->jobs->len + 1);
  for (guint i = 0; i < tallies->jobs->len; i++)
    selected[i] = scope_selects (scope, tallies_job (tallies, i), NULL);
  return selected;
}

static gboolean
equal_but_for_numbers (const char *a, const char *b)
{
  for (;; a++, b++)
    {
      a += strspn (a, "0123456789");
      b += strspn (b, "0123456789");
      if (*a != *b || *a == '\0')
        return *a == *b;
    }
}

static gboolean
selects_in_other_release (json_object *scope, const TallyJob *job)
{
  json_object_object_foreach (scope, variant, values)
    {
      gboolean versioned = g_str_equal (variant, VARIANT_JOB) || g_str_equal (variant, VARIANT_FROM_RELEASE);
      gboolean found = scope_values_have (values, job_variant (job, variant));
      JSON_FOREACH (value, values)
        found |=
            versioned && equal_but_for_numbers (json_object_get_string (value), job_variant (job, variant));
      if (!found)
        return FALSE;
    }
  return TRUE;
}

gboolean *
scope_jobs_of_other_release (json_object *scope, const Tallies *tallies)
{
  gboolean *selected = g_new (gboolean, tallies->jobs->len + 1);
  for (guint i = 0; i < tallies->jobs->len; i++)
    selected[i] = selects_in_other_release (scope, tallies_job (tallies, i));
  return selected;
}

json_object *
scope_to_list (json_object *scope)
{
  json_object *list = json_object_new_array ();
  json_object_object_foreach (scope, variant, values)
    {
      json_object *entry = json_append_object (list);
      json_put_string (entry, "variant", variant);
      json_put (entry, "values", json_object_get (values));
    }
  return list;
}

/* The from-release comes last: where it selects the same runs as the kind of upgrade, that says more. */
static int
variant_rank (const char *variant)
{
  static const char *const first[] = { VARIANT_UPGRADE, VARIANT_PLATFORM, VARIANT_NETWORK,
                                       VARIANT_ARCHITECTURE, VARIANT_TOPOLOGY };
  for (guint i = 0; i < G_N_ELEMENTS (first); i++)
    if (g_str_equal (variant, first[i]))
      return i;
  return G_N_ELEMENTS (first) + g_str_equal (variant, VARIANT_FROM_RELEASE);
}

static int
compare_variants (gconstpointer a, gconstpointer b)
{
  const char *first = *(const char *const *)a, *second = *(const char *const *)b;
  int order = variant_rank (first) - variant_rank (second);
  return order != 0 ? order : strcmp (first, second);
}

GPtrArray *
variant_names (const Tallies *tallies)
{
  GPtrArray *names = g_ptr_array_new ();
  for (guint i = 0; i < tallies->jobs->len; i++)
    {
      json_object_object_foreach (tallies_job (tallies, i)->variants, name, value)
        if (value != NULL && !g_str_equal (name, VARIANT_RELEASE) && !g_str_equal (name, VARIANT_JOB)
            && !g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
          g_ptr_array_add (names, name);
    }
  g_ptr_array_sort (names, compare_variants);
  return names;
}

static int
compare_values (gconstpointer a, gconstpointer b)
{
  return strcmp (((const ValueCount *)a)->value, ((const ValueCount *)b)->value);
}

GArray *
variant_counts (const Tallies *tallies, const Count *by_job, json_object *scope, const char *variant)
{
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (ValueCount));
  for (guint i = 0; i < tallies->jobs->len; i++)
    {
      ValueCount job = { job_variant (tallies_job (tallies, i), variant), by_job[i] };
      if (job.count.runs > 0 && scope_selects (scope, tallies_job (tallies, i), variant))
        g_array_append_val (jobs, job);
    }
  g_array_sort (jobs, compare_values);

  GArray *values = g_array_new (FALSE, FALSE, sizeof (ValueCount));
  for (guint i = 0; i < jobs->len; i++)
    {
      ValueCount *job = &g_array_index (jobs, ValueCount, i);
      ValueCount *last = i > 0 ? &g_array_index (values, ValueCount, values->len - 1) : NULL;
      if (last != NULL && g_str_equal (last->value, job->value))
        last->count = count_plus (last->count, job->count);
      else
        g_array_append_val (values, *job);
    }
  return values;
}

/* Narrowing */

typedef struct
{
  const Tallies *tallies;
  const Count *by_job;
  GPtrArray *variants;
  json_object *scope;
} ScopeSearch;

/* The values of one variant to keep, and the log-likelihood that this gains. */
typedef struct
{
  json_object *values;
  double gain;
} Narrowing;

static int
compare_rates_descending (gconstpointer a, gconstpointer b)
{
  double first = count_rate (((const ValueCount *)a)->count),
         second = count_rate (((const ValueCount *)b)->count);
  return (first < second) - (first > second);
}

/* Whether the values after the first @kept, which hold @inside of @all, can be left out. */
static gboolean
can_leave_out (const ScopeSearch *search, GArray *values, guint kept, Count inside, Count all)
{
  Count outside = count_minus (all, inside);
  double log_choices = log_choose (values->len, kept) + log (search->variants->len + 1);
  return inside.matched >= MIN_MATCHES && outside.runs >= MIN_RUNS_LEFT_OUT
         && outside.matched <= STRAY_MATCHES * all.matched
         && count_rate (g_array_index (values, ValueCount, kept).count) <= STRAY_RATE * count_rate (inside)
         && fisher_log_p (inside, outside) + log_choices <= log (FALSE_NARROWING);
}

static json_object *
first_values (GArray *values, guint count)
{
  json_object *names = json_object_new_array ();
  g_array_set_size (values, count);
  g_array_sort (values, compare_values);
  for (guint i = 0; i < count; i++)
    json_append_string (names, g_array_index (values, ValueCount, i).value);
  return names;
}

/* The best way to narrow on @variant, given the rest of the scope. No values when there is none. */
static Narrowing
narrow (const ScopeSearch *search, const char *variant)
{
  g_autoptr (GArray) values = variant_counts (search->tallies, search->by_job, search->scope, variant);
  g_array_sort (values, compare_rates_descending);
  Count all = { 0 }, inside = { 0 };
  for (guint i = 0; i < values->len; i++)
    all = count_plus (all, g_array_index (values, ValueCount, i).count);

  guint best = 0;
  double best_gain = 0;
  for (guint kept = 1; kept < values->len; kept++)
    {
      inside = count_plus (inside, g_array_index (values, ValueCount, kept - 1).count);
      double gain =
          log_likelihood (inside) + log_likelihood (count_minus (all, inside)) - log_likelihood (all);
      if (gain > best_gain && can_leave_out (search, values, kept, inside, all))
        {
          best = kept;
          best_gain = gain;
        }
    }
  return (Narrowing){ best > 0 ? first_values (values, best) : NULL, best_gain };
}

static gboolean
add_best_variant (ScopeSearch *search)
{
  g_autoptr (json_object) best_values = NULL;
  const char *best = NULL;
  double best_gain = 0;
  for (guint i = 0; i < search->variants->len; i++)
    {
      const char *variant = search->variants->pdata[i];
      if (json_get (search->scope, variant) != NULL)
        continue;
      Narrowing narrowing = narrow (search, variant);
      if (narrowing.gain > best_gain + TIE)
        {
          json_object_put (best_values);
          best_values = json_object_get (narrowing.values);
          best_gain = narrowing.gain;
          best = variant;
        }
      json_object_put (narrowing.values);
    }
  if (best != NULL)
    json_put (search->scope, best, g_steal_pointer (&best_values));
  return best != NULL;
}

/* Judges @variant anew, given the others. One that only went along with them drops out here. */
static void
refit (ScopeSearch *search, const char *variant)
{
  json_object *values = narrow (search, variant).values;
  json_object_object_del (search->scope, variant);
  if (values != NULL)
    json_put (search->scope, variant, values);
}

json_object *
scope_find (const Tallies *tallies, const Count *by_job)
{
  g_autoptr (GPtrArray) variants = variant_names (tallies);
  ScopeSearch search = { tallies, by_job, variants, json_object_new_object () };
  while (add_best_variant (&search))
    continue;

  for (guint i = variants->len; i-- > 0;)
    if (json_get (search.scope, variants->pdata[i]) != NULL)
      refit (&search, variants->pdata[i]);

  /* Jobs are named only for what the variants leave unexplained. */
  refit (&search, VARIANT_JOB);
  return search.scope;
}
