/* The bugs that a commit message claims to fix.
 *
 * A claim is a bug's number, such as "4127". One that was made by URL has the tracker's host too, as in
 * "4127@bugs.example.com". Each function appends those that are new to *@claims, which is never NULL. */
#pragma once

#include "bot/model/subject.h"

/* "Bug 1: ...", "[release-4.6] Bugs 1, 2 - ...", "... (bug 1)" and "..., bug 1", in a title that is no
 * revert's. */
void claims_read_title (GStrv *claims, const char *title);

/* Only the first two of those, which a revert's own title can have too. */
void claims_read_lead (GStrv *claims, const char *title);

/* "Fixes bug 1", "Closes: URL" and trailers such as "Bug: 1". With @hash_is_bug, also "Fixes #1". */
void claims_read_text (GStrv *claims, const char *text, gboolean hash_is_bug);

/* A bug's URL as a paragraph of @body, unless @title skips or adds a test. */
void claims_read_footer (GStrv *claims, const char *title, const char *body);

/* Every bug that @text names as "bug 1" or by URL, outside quoted lines. */
void claims_read_mentions (GStrv *claims, const char *text);

/* The bugs (BugId) of @claims, each once, without those of other trackers than @tracker_url, if that is
 * given. */
GArray *claims_bugs (char *const *claims, const char *tracker_url);
