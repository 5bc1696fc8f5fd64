/* What was worked out from git and changelogs. Arrays are of Change, oldest first, unless they say otherwise.
 */
#pragma once

#include "bot/model/change.h"
#include "bot/model/commit_range.h"
#include "bot/model/git_query.h"
#include "bot/ports/store.h"

/* Asks for @range to be read, unless it has been. */
gboolean store_range_queue (Store *store, const CommitRange *range, gint64 now, GError **error);

/* [{repository, base, head}] for what was asked for since @since: by repository, with its histories last. */
json_object *store_ranges_queued (Store *store, gint64 since, GError **error);

gboolean store_range_put (Store *store, const CommitRange *range, const GPtrArray *changes, GError **error);

/* ERROR_NOT_FOUND when it has not been read. */
GPtrArray *store_range_get (Store *store, const CommitRange *range, GError **error);

/* @listed_by is the payload whose changelog lists @change, or NULL. */
gboolean store_change_put (Store *store, const Change *change, const char *listed_by, GError **error);

/* What the changelogs that lead to payload @to list for @repository, and those that lead to @from do not. */
GPtrArray *store_changelog_changes (Store *store, const char *repository, const char *from, const char *to,
                                    GError **error);

/* [{payload}] for the payloads whose changelog, or one that leads to it, lists @change. */
json_object *store_changelog_holders (Store *store, const Change *change, GError **error);

/* These see what had merged by @now. */
GPtrArray *store_changes_of_bug (Store *store, BugId bug, gint64 now, GError **error);
/* A NULL @repository stands for all. */
GPtrArray *store_changes_that_revert (Store *store, const char *repository, gint64 since, gint64 now,
                                      GError **error);

/* The changes in @repository that are the pull request or commit of @ref, or that brought that commit in. */
GPtrArray *store_changes_find (Store *store, const char *repository, const ChangeRef *ref, GError **error);

/* The commits of @repository's changes that merged about as late as @commit or later, and have no patch id.
 */
GStrv store_changes_without_patch_id (Store *store, const char *repository, const char *commit,
                                      GError **error);
gboolean store_patch_id_put (Store *store, const char *repository, const char *commit, const char *patch_id,
                             GError **error);

/* Those that may be copies of @change, or its originals: merged about as late or later, and by @now. */
GPtrArray *store_changes_alike (Store *store, const Change *change, gint64 now, GError **error);

/* Keeps @query for a pass that may fetch. */
gboolean store_git_query_defer (Store *store, const GitQuery *query, gint64 now, GError **error);

/* Adds to @queries those that were deferred since @since, by repository, and forgets the older ones. */
gboolean store_git_queries_deferred (Store *store, gint64 since, GitQueries *queries, GError **error);

/* Forgets a deferred query, and raises the revision of payloads, since measurements may change. */
gboolean store_git_query_answered (Store *store, const GitQuery *query, GError **error);

/* An array of FileDiff. ERROR_NOT_FOUND when it is not stored. */
GPtrArray *store_diff_get (Store *store, const char *commit, GError **error);
gboolean store_diff_put (Store *store, const char *commit, const GPtrArray *files, gint64 now,
                         GError **error);
gboolean store_diffs_forget (Store *store, gint64 stored_before, GError **error);

/* An object that says, for each head that was asked about, whether it contains @commit. Putting adds to it.
 */
json_object *store_ancestry_get (Store *store, const char *commit, GError **error);
gboolean store_ancestry_put (Store *store, const char *commit, json_object *by_head, GError **error);

/* [{searched, problem}], with one element if git was searched in vain for @pr. */
json_object *store_pull_search_get (Store *store, const char *repository, gint64 pr, GError **error);
gboolean store_pull_search_put (Store *store, const char *repository, gint64 pr, gint64 now,
                                const char *problem, GError **error);

/* [{reference, is_fix}]: what people said fixes @bug, or does not. */
json_object *store_bug_fixes (Store *store, BugId bug, GError **error);
gboolean store_bug_fix_put (Store *store, BugId bug, const char *reference, gboolean is_fix, GError **error);
