/* The list of jobs. */
#pragma once

#include "bot/bot.h"
#include "bot/ports/store_runs.h"

/* [{job, source, runs, failed, aborted, errors, partial, failure_rate, mean_duration, last_finished,
 *   variants}] */
json_object *jobs_view (Bot *bot, const RunFilter *filter, GError **error);
