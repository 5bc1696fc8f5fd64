/* What broke lately, by its cause. */
#pragma once

#include "bot/bot.h"

/* [{bug, cluster, is_new, runs, jobs: [{job, failed}], tests: [{test, failed, in_jobs}]}]
 *
 * A row is a bug or cluster, or neither where no cause is known. It lists the jobs and tests that passed
 * until it struck and have `failed` every run since, if that became clear after @since. `is_new` says that it
 * struck its first `runs` after @since. The rows that break the most come first. */
json_object *broken_view (Bot *bot, gint64 since, GError **error);
