/* Clusters that need no bug of their own, judged by their latest runs. */
#pragma once

#include "bot/ports/store.h"

/* Whether its failure names no cause, or else only follows from various other faults. */
gboolean cluster_is_wrapper (Store *store, const char *id, gboolean *out_wrapper, GError **error);

/* Whether only one pull request has shown it, which makes it that change's own failure. */
gboolean cluster_is_of_one_pull_request (Store *store, const char *id, gboolean *out_own, GError **error);
