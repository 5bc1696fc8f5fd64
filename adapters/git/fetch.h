/* Fetching a mirror. libgit2 has no time-out, so a child process does it and ends itself at the deadline.
 * The child is this program again; it reads its orders, with the token, from standard input. */
#pragma once

#include "adapters/git/mirror.h"

#define GIT_FETCH_ARGUMENT "--fetch-mirror"

/* Creates or updates @mirror with every branch. A passed deadline is ERROR_TEMPORARY. */
gboolean mirror_fetch (const Mirror *mirror, const NetworkConfig *network, GError **error);

/* The child's main (). */
int git_fetch_main (void);
