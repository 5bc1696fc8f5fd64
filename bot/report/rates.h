/* Failure rates of a week against the week before. A pure function of store_report_jobs ()' rows. */
#pragma once

#include "bot/util/json.h"

/* A rate of fewer runs means too little to show. */
#define ENOUGH_RUNS 5

/* Puts `total`, `releases`, `variants` and `jobs` into @report. Each row is
 *
 *   {name, variant, value, runs, failed, rate, low, high, previous: {runs, failed, rate, low, high},
 *    change: worse|better|null,
 *    upgrades: {runs, succeeded, rate, low, high, previous, change} or null}
 *
 * `variant` and `value` are only in `variants`. Jobs are in order of failed runs, and the rest by name.
 * `notable` holds the few rows that a reader should see, and `folded` counts the others. */
void rates_put (json_object *report, json_object *jobs);

/* The largest p-value that counts as significant among @p_values (double), so that on average at most one in
 * twenty of those that count is a false alarm (Benjamini and Hochberg); or -1 when none does. It sorts the
 * array. */
double significance_threshold (GArray *p_values);
