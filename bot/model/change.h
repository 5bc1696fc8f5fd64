/* A change: one commit on a branch's first-parent line, which is a merged or squashed pull request or a push.
 */
#pragma once

#include "bot/model/bug_claims.h"
#include "bot/util/json.h"

typedef struct
{
  char *repository; /* a normalized URL */
  char *commit;     /* NULL when only a changelog names the change */
  gint64 pr;        /* 0 for a direct push */
  char *title;
  gint64 merged;
  GStrv members;     /* the commits that a merge brought in. Never NULL */
  GStrv undoes;      /* what its messages say it reverts: commits, "#PULL" and "bug:NUMBER". Never NULL */
  GStrv claims;      /* the bugs that they say it fixes; see bug_claims.h. Never NULL */
  GStrv picked_from; /* the commits that they say it is a copy of. Never NULL */
  char *patch_id;    /* equal for equal patches; NULL or empty when it is not known */
  GStrv images;      /* in a ChangeSet, the images built from it; else NULL */
  gboolean dropped;  /* in a ChangeSet: the older payload has it and the newer does not */
} Change;

/* The lines that a change added to one file, and those it removed. */
typedef struct
{
  char *path;
  char *added;
  char *removed;
  char *edited; /* the first lines of the functions that it edits, as git finds them, one a line */
} FileDiff;

/* `Revert "Bug 1: ..."` claims no bug, and a revert of that revert claims bug 1 again. */
Change *change_new (const char *repository, const char *commit, gint64 pr, const char *title);

/* Reads the pull request's number and title from a merge's or a squash's @message. */
Change *change_from_message (const char *repository, const char *commit, const char *message);

/* Notes a commit that the merge brought in, and what its @message reverts, fixes or copies. */
void change_add_member (Change *change, const char *commit, const char *message);

void change_free (Change *change);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Change, change_free)

/* Whether one of the two is a cherry-pick of the other, by its message or by an equal patch. */
gboolean change_is_copy (const Change *a, const Change *b);

gboolean change_equal (const Change *a, const Change *b);

/* Whether its title begins by naming @bug, as in `Bug 1: Revert "..."`. */
gboolean change_leads_with_bug (const Change *change, BugId bug);

/* Whether its title or messages say that it undoes anything. */
gboolean change_may_revert (const Change *change);

/* Whether @revert undoes @change, going by commit, pull request or quoted title. */
gboolean change_reverts (const Change *revert, const Change *change);

/* {name, repo, repository, pr, commit, title, url, merged, bugs, revert}, and {images, dropped} in a
 * ChangeSet. The name is org/name#N, or org/name@COMMIT. */
json_object *change_to_json (const Change *change);

/* How a person names a change. */
typedef struct
{
  char *repository; /* a normalized URL, "org/name", or NULL for a bare commit */
  char *commit;     /* possibly abbreviated; NULL for a pull request */
  gint64 pr;
} ChangeRef;

/* Reads a commit, org/name@COMMIT, org/name#N, or the URL of a pull request, merge request or commit.
 * Anything else is ERROR_USAGE. */
ChangeRef *change_ref_parse (const char *text, GError **error);
void change_ref_free (ChangeRef *ref);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ChangeRef, change_ref_free)

/* Text that change_ref_parse() reads back: URL#N, or with no pull request URL@COMMIT. The caller frees it. */
char *change_ref_format (const char *repository, gint64 pr, const char *commit);

/* Whether @ref may lie in the repository at @url. */
gboolean change_ref_fits (const ChangeRef *ref, const char *url);

FileDiff *file_diff_new (const char *path, const char *added, const char *removed, const char *edited);
void file_diff_free (FileDiff *diff);
