/* Answers measuring's queries from git, by filling the store.
 *
 * Measuring reads only the store. It reports what is not there as a gap, and queues it in Bot.git_queries.
 * A Bot without CAN_FETCH answers from the mirrors as they are, and defers the rest to collect_commits (). So
 * in the service, no other stage and no request ever waits for a git server. */
#pragma once

#include "bot/bot.h"
#include "bot/model/commit_range.h"
#include "bot/ports/repositories.h"

/* Gives its result, or NULL with @error. It must be safe to repeat. */
typedef gpointer (*GitWork) (Bot *bot, gconstpointer data, GError **error);

/* Runs @work, and while that queues new queries, answers them and runs it again. Gives the last outcome, and
 * passes earlier results to @discard, which may be NULL. */
gpointer with_git_facts (Bot *bot, GitWork work, gconstpointer data, GDestroyNotify discard, GError **error);

/* A @discard for JSON. */
void json_discard (gpointer result);

/* Answers the queries that were deferred since @since. One that git cannot answer is kept. */
gboolean git_facts_catch_up (Bot *bot, Repositories *repositories, gint64 since, GError **error);

/* Reads @range from git and stores it. When git cannot give it, that is no @error but an @out_problem. */
gboolean range_read (Bot *bot, Repositories *repositories, const CommitRange *range, GError **out_problem,
                     GError **error);
