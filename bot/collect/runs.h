/* Collecting runs. */
#pragma once

#include "bot/bot.h"

/* One pass over one source, whose health it records. Adds to the counts in @summary: `jobs`, `stored`,
 * `updated` (read again for late files), `waiting` (not finished) and `unread`, and to its `warnings`. A job
 * or run that cannot be read fails the pass, but only after all the others have been read. */
gboolean collect_runs_from (Bot *bot, const CiConfig *ci, json_object *summary, GError **error);
