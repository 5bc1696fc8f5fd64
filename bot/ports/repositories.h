/* Git repositories, named by normalized URL and read from the mirrors that the configuration gives.
 * A mirror is fetched when it lacks what is asked for, at most once in the life of a Repositories.
 * Errors say why a repository cannot be read, without naming it. */
#pragma once

#include "bot/config/config.h"
#include "bot/model/change.h"

#define REPOSITORY_MAX_CHANGES 5000 /* in one range */

typedef struct Repositories Repositories;

/* For one thread and one piece of work. Without @may_fetch it never touches the network. */
Repositories *repositories_open (const Config *config, gboolean may_fetch);
void repositories_close (Repositories *repositories);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Repositories, repositories_close)

/* The changes (Change) on @head's first-parent line that @base lacks, oldest first. */
GPtrArray *repository_log (Repositories *repositories, const char *url, const char *base, const char *head,
                           GError **error);

/* The same for the @span seconds up to @head. It never fetches. */
GPtrArray *repository_history (Repositories *repositories, const char *url, const char *head, gint64 span,
                               GError **error);

/* What @commit changed (FileDiff) against its first parent. A large change keeps its paths and loses lines,
 * those of vendored code first. */
GPtrArray *repository_diff (Repositories *repositories, const char *url, const char *commit, GError **error);

/* A hash of what @commit changed, which is the same for a clean cherry-pick of it. Empty for a change that is
 * empty or very large. It never fetches. The caller frees it. */
char *repository_patch_id (Repositories *repositories, const char *url, const char *commit, GError **error);

/* Notes in the object @by_head, for each of @heads, whether it is @commit or descends from it. A head that
 * cannot be read is left out, and makes it fail once the others are noted. */
gboolean repository_contains (Repositories *repositories, const char *url, const char *commit,
                              char *const *heads, json_object *by_head, GError **error);

/* The commit that @ref names, or its pull request's merge on any branch. ERROR_NOT_FOUND when the repository
 * was read and has none. */
Change *repository_find (Repositories *repositories, const char *url, const ChangeRef *ref, GError **error);

/* Whether there is a mirror to read at all. */
gboolean repository_is_mirrored (Repositories *repositories, const char *url);

/* The `component` in the OWNERS file of the default branch, or NULL. It never fetches. The caller frees it.
 */
char *repository_component (Repositories *repositories, const char *url);

/* Whether @entry's folder and token can be read. */
gboolean repositories_check (const GitConfig *entry, GError **error);
