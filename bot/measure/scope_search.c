#include "bot/measure/scope_search.h"

#include "bot/measure/stats.h"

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

typedef struct
{
  const Tallies *tallies;
  const Count *by_job;
  GPtrArray *variants;
  Scope scope;
} ScopeSearch;

/* The values of one variant to keep, and the log-likelihood that this gains. */
typedef struct
{
  GStrv values;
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

static GStrv
first_values (GArray *values, guint count)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_array_set_size (values, count);
  g_array_sort (values, value_count_compare);
  for (guint i = 0; i < count; i++)
    g_strv_builder_add (names, g_array_index (values, ValueCount, i).value);
  return g_strv_builder_end (names);
}

/* The best way to narrow on @variant, given the rest of the scope. No values when there is none. */
static Narrowing
narrow (const ScopeSearch *search, const char *variant)
{
  g_autoptr (GArray) values = variant_counts (search->tallies, search->by_job, &search->scope, variant);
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
  g_auto (GStrv) best_values = NULL;
  const char *best = NULL;
  double best_gain = 0;
  for (guint i = 0; i < search->variants->len; i++)
    {
      const char *variant = search->variants->pdata[i];
      if (scope_values (&search->scope, variant) != NULL)
        continue;
      Narrowing narrowing = narrow (search, variant);
      if (narrowing.gain > best_gain + TIE)
        {
          g_strfreev (best_values);
          best_values = g_steal_pointer (&narrowing.values);
          best_gain = narrowing.gain;
          best = variant;
        }
      g_strfreev (narrowing.values);
    }
  if (best != NULL)
    scope_set (&search->scope, best, g_steal_pointer (&best_values));
  return best != NULL;
}

/* Judges @variant anew, given the others. One that only went along with them drops out here. */
static void
refit (ScopeSearch *search, const char *variant)
{
  scope_set (&search->scope, variant, narrow (search, variant).values);
}

Scope
scope_find (const Tallies *tallies, const Count *by_job)
{
  g_autoptr (GPtrArray) variants = variant_names (tallies);
  ScopeSearch search = { tallies, by_job, variants };
  while (add_best_variant (&search))
    continue;

  for (guint i = variants->len; i-- > 0;)
    if (scope_values (&search.scope, variants->pdata[i]) != NULL)
      refit (&search, variants->pdata[i]);

  /* Jobs are named only for what the variants leave unexplained. */
  refit (&search, VARIANT_JOB);
  return search.scope;
}
