/* Statistics of counts. Pure functions. */
#pragma once

#include "bot/model/count.h"

#include <glib.h>

typedef struct
{
  double low;
  double high;
} Interval;

/* The 95% Wilson interval; 0 to 1 when there are no runs. */
Interval wilson_interval (Count count);

/* Fisher's exact test, one-sided: the chance of @higher being at least this far above @lower if both had one
 * rate. The logarithm stays exact where the chance is too small for a double. */
double fisher_p (Count higher, Count lower);
double fisher_log_p (Count higher, Count lower);

/* The same over @strata pairs of counts, each with a rate of its own (the exact Mantel-Haenszel test). */
double stratified_p (const Count *higher, const Count *lower, gsize strata);

/* The logarithm of the number of ways to choose @k of @n. */
double log_choose (int n, int k);

/* The log-likelihood of @count's outcomes at its own rate. */
double log_likelihood (Count count);

/* The same averaged over all rates, weighted by Jeffreys' prior. */
double log_evidence (Count count);

/* The fewest runs that would all be clean with at most @chance, were a fault striking at @rate.
 * G_MAXINT for a rate of 0. */
int clean_runs_needed (double rate, double chance);
