/* A change: one commit on a branch's first-parent line, which is a merged or squashed pull request or a push.
 */
#pragma once

#include "bot/model/subject.h"
#include "bot/util/json.h"

typedef struct
{
  char *repository; /* a normalized URL */
  char *commit;     /* NULL when only a changelog names the change */
  gint64 pr;        /* 0 for a direct push */
  char *title;
  gint64 merged;
  GStrv members;    /* the commits that a merge brought in. Never NULL */
  GStrv undoes;     /* the commits that its messages say it reverts, and pull requests as "#N". Never NULL */
  GStrv images;     /* in a ChangeSet, the images built from it; else NULL */
  gboolean dropped; /* in a ChangeSet: the older payload has it and the newer does not */
} Change;

/* The lines that a change added to one file, and those it removed. */
typedef struct
{
  char *path;
  char *added;
  char *removed;
} FileDiff;

Change *change_new (const char *repository, const char *commit, gint64 pr, const char *title);

/* Reads the pull request's number and title from a merge's or a squash's @message. */
Change *change_from_message (const char *repository, const char *commit, const char *message);

/* Notes a commit that the merge brought in, and what its @message reverts. */
void change_add_member (Change *change, const char *commit, const char *message);

void change_free (Change *change);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Change, change_free)

/* The bugs (BugId) that @title claims to fix: "Bug 1: ...", "[release-4.6] Bugs 1, 2 - ...".
 * `Revert "Bug 1: ..."` fixes none, and a revert of that revert fixes bug 1 again. */
GArray *title_fixed_bugs (const char *title);

gboolean change_is_revert (const Change *change);

/* Whether @revert undoes @change, going by commit, pull request or quoted title. */
gboolean change_reverts (const Change *revert, const Change *change);

/* {repo, repository, pr, commit, title, url, merged, bugs, revert}, and {images, dropped} in a ChangeSet. */
json_object *change_to_json (const Change *change);

FileDiff *file_diff_new (const char *path, const char *added, const char *removed);
void file_diff_free (FileDiff *diff);
