/* The runs that an aggregated job sums up. */
#pragma once

#include "bot/bot.h"
#include "bot/model/run.h"

/* Those of @runs (Run), which are one payload's, that @aggregate names in its logs or failures, or that are
 * the cells of its matrix. They are borrowed. */
GPtrArray *aggregate_children (Bot *bot, const Run *aggregate, const GPtrArray *runs, GError **error);

/* Where that finds none: the runs of the one job that ran several times and has every word of @name, such as
 * aggregated-gcp-upgrade-micro, in its own name or variants. A job that has all of one of the longer @rivals
 * belongs to that one. */
GPtrArray *aggregate_children_by_name (const Config *config, const char *name, char *const *rivals,
                                       const GPtrArray *runs);
