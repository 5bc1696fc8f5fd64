#include "bot/measure/stats.h"

#include <math.h>

#define Z_95 1.959963984540054

/* A term this far below the sum so far no longer changes a double. */
#define NEGLIGIBLE 1e-17

Interval
wilson_interval (Count count)
{
  if (count.runs <= 0)
    return (Interval){ 0, 1 };

  double n = count.runs, rate = count_rate (count), z2 = Z_95 * Z_95;
  double centre = (rate + z2 / (2 * n)) / (1 + z2 / n);
  double half = Z_95 * sqrt (rate * (1 - rate) / n + z2 / (4 * n * n)) / (1 + z2 / n);
  return (Interval){ count.matched == 0 ? 0 : centre - half,
                     count.matched == count.runs ? 1 : centre + half };
}

/* lgamma() writes a global, so threads cannot share it. */
static double
log_gamma (double x)
{
  int sign;
  return lgamma_r (x, &sign);
}

double
log_choose (int n, int k)
{
  return log_gamma (n + 1) - log_gamma (k + 1) - log_gamma (n - k + 1);
}

/* The chance that @k of all the matches fall to @a, if @a and @b share a rate. */
static double
log_hypergeometric (Count a, Count b, int k)
{
  int matched = a.matched + b.matched;
  return log_choose (a.runs, k) + log_choose (b.runs, matched - k) - log_choose (a.runs + b.runs, matched);
}

double
fisher_log_p (Count higher, Count lower)
{
  int matched = higher.matched + lower.matched;
  if (higher.matched == MAX (0, matched - lower.runs))
    return 0;

  /* Terms only shrink away from the mean, so the near side is the complement of the far one. */
  if (count_rate (higher) < count_rate (lower))
    {
      Count more = { lower.runs, lower.matched + 1 }, fewer = { higher.runs, higher.matched - 1 };
      return log1p (-fisher_p (more, fewer));
    }

  double term = 1, sum = 1;
  for (int k = higher.matched; k < MIN (matched, higher.runs) && term > NEGLIGIBLE * sum; k++)
    {
      term *= (double)(higher.runs - k) * (matched - k) / ((k + 1.0) * (lower.runs - matched + k + 1.0));
      sum += term;
    }
  return MIN (0, log_hypergeometric (higher, lower, higher.matched) + log (sum));
}

double
fisher_p (Count higher, Count lower)
{
  return exp (fisher_log_p (higher, lower));
}

/* Adds one stratum to @chances, the distribution of the matches on the higher side, 0 to @most. */
static double *
convolve (const double *chances, int most, Count higher, Count lower)
{
  int matched = higher.matched + lower.matched;
  double *sums = g_new0 (double, most + MIN (matched, higher.runs) + 1);
  for (int k = MAX (0, matched - lower.runs); k <= MIN (matched, higher.runs); k++)
    {
      double chance = exp (log_hypergeometric (higher, lower, k));
      for (int i = 0; chance > 0 && i <= most; i++)
        sums[i + k] += chances[i] * chance;
    }
  return sums;
}

double
stratified_p (const Count *higher, const Count *lower, gsize strata)
{
  g_autofree double *chances = g_new (double, 1);
  int most = 0, observed = 0;
  chances[0] = 1;
  for (gsize i = 0; i < strata; i++)
    {
      g_autofree double *before = chances;
      chances = convolve (before, most, higher[i], lower[i]);
      most += MIN (higher[i].matched + lower[i].matched, higher[i].runs);
      observed += higher[i].matched;
    }

  double tail = 0;
  for (int k = most; k >= observed; k--)
    tail += chances[k];
  return MIN (tail, 1);
}

double
log_likelihood (Count count)
{
  if (count.matched == 0 || count.matched == count.runs)
    return 0;
  double rate = count_rate (count);
  return count.matched * log (rate) + (count.runs - count.matched) * log1p (-rate);
}

double
log_evidence (Count count)
{
  return log_gamma (count.matched + 0.5) + log_gamma (count.runs - count.matched + 0.5)
         - log_gamma (count.runs + 1) - log (G_PI);
}

int
clean_runs_needed (double rate, double chance)
{
  if (rate <= 0)
    return G_MAXINT;
  return rate >= 1 ? 1 : (int)MIN (ceil (log (chance) / log1p (-rate)), G_MAXINT);
}
