/* Why a payload was accepted or rejected: its jobs, and what failed them. */
#pragma once

#include "bot/bot.h"

/* Puts `blocking`, `informing` and `other_jobs` into @view. The last are the jobs that ran on the payload
 * @name and that its source does not list. Each is an array, failed jobs first, of
 *
 *   { name, state: failed|pending|aborted|succeeded, url, retries,
 *     runs, failed,      the stored runs that explain it, which for an aggregated job are its children
 *     children: "named", "guessed" or null,
 *     bugs: [put_bug_heading () + {runs}], clusters: [{id, title, runs}] } */
gboolean payload_jobs_put (Bot *bot, const char *name, json_object *view, GError **error);
