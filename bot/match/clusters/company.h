/* Clusters that need no bug of their own, judged by their latest runs. */
#pragma once

#include "bot/ports/store.h"

/* Whether its failure names no cause, or else only follows from various other faults. */
gboolean cluster_is_wrapper (Store *store, const char *id, gboolean *out_wrapper, GError **error);

/* Whether it is no wrapper, nor a failure that only one pull request has shown, which is that change's own.
 */
gboolean cluster_needs_bug (Store *store, const char *id, gboolean *out_needs, GError **error);
