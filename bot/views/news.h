/* What changed since a time: for the overview and `news`. */
#pragma once

#include "bot/bot.h"

/* { since, project,
 *   broken: [broken_view () + subject_heading_view () + put_first_suspect ()],
 *   rejected: [{name, created, runs, failed} + put_causes ()],
 *   fixes: [put_bug_heading () + {change, payload}],    it merged, or reached that payload, after @since
 *   more_broken, more_rejected, more_fixes }            how many are beyond @limit, unless that is 0 */
json_object *news_view (Bot *bot, gint64 since, gsize limit, GError **error);
