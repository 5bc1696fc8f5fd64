/* Bugs and clusters by the runs they cost. These read tallies by UTC day, so they stay quick on a large
 * store.
 * @first_day counts from the epoch. Each row has `by_day`: [{date, runs}] for the last two weeks. */
#pragma once

#include "bot/bot.h"

/* [put_bug_heading () + {runs}] */
json_object *top_bugs_view (Bot *bot, gint64 first_day, int limit, GError **error);

/* [{cluster, title, mark, runs}], of the clusters that a person has @marked, or of the others. */
json_object *top_clusters_view (Bot *bot, gint64 first_day, gboolean marked, int limit, GError **error);

/* The same for those that need a bug: unmarked, no wrappers, and not one pull request's own. */
json_object *clusters_to_file_view (Bot *bot, gint64 first_day, int limit, GError **error);

/* [put_bug_heading () + store_failed_fixes ()] of the bugs that still fail after their fix. */
json_object *failed_fixes_view (Bot *bot, gint64 first_day, int limit, GError **error);

/* {days: [{date, runs, failed}], runs, failed, rate} over the last two weeks. */
json_object *run_days_view (Bot *bot, GError **error);
