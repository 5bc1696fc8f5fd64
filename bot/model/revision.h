/* What a run tested, read from the forms in which CI systems give it. */
#pragma once

#include "bot/model/run.h"

/* Each of these leaves @run as it is when @text is NULL. What they cannot read is ERROR_USAGE. */

/* A hash, whole or short. It becomes the run's payload. */
gboolean run_set_commit (Run *run, const char *text, GError **error);

/* `main` or `refs/heads/main`. */
gboolean run_set_branch (Run *run, const char *text, GError **error);

/* `42`, `#42`, `!42` or the URL of its page; `false` is none. It makes the run a presubmit. */
gboolean run_set_pull_request (Run *run, const char *text, GError **error);

/* Gives a run that has a branch and no release the branch's release line: 4.6 for release-4.6, and for any
 * other branch its name. */
void run_take_release_from_branch (Run *run);
