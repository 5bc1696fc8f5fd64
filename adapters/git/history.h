/* Reading changes and diffs from an open repository. @url goes into each Change. */
#pragma once

#include "adapters/git/library.h"
#include "bot/model/change.h"

/* ERROR_NOT_FOUND when the repository lacks @id, which may be abbreviated. */
git_commit *history_commit (git_repository *repository, const char *id, GError **error);

Change *history_change (const char *url, const git_commit *commit, GError **error);

/* First-parent changes from @head back to what @base has, or with no @base back to @since; oldest first. */
GPtrArray *history_log (const char *url, const git_commit *base, const git_commit *head, gint64 since,
                        GError **error);

/* ERROR_NOT_FOUND when no branch has merged @pr lately. */
Change *history_find_pull (git_repository *repository, const char *url, gint64 pr, GError **error);

GPtrArray *history_diff (const git_commit *commit, GError **error);

char *history_owners_component (git_repository *repository);
