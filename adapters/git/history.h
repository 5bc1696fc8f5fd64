/* Reading changes from an open repository. @url goes into each Change. */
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

/* Notes in @by_head whether each of the ids in @heads is @commit or descends from it, all in one walk. */
gboolean history_descendants (const git_commit *commit, const GPtrArray *heads, json_object *by_head,
                              GError **error);
