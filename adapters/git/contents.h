/* Reading files and diffs from an open repository, as repository_diff () and repository_component ()
 * describe. */
#pragma once

#include "adapters/git/library.h"

GPtrArray *contents_diff (const git_commit *commit, GError **error);

char *contents_owners_component (git_repository *repository);

/* See repository_patch_id(). */
char *contents_patch_id (const git_commit *commit, GError **error);
