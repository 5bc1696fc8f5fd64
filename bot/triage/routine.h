/* Routine lines: those that passing runs print, and those that unrelated failures share. */
#pragma once

#include "bot/model/finding.h"
#include "bot/ports/store.h"

/* The store's routine lines behind a cache of fixed size. */
typedef struct Routine Routine;

Routine *routine_new (Store *store);
void routine_free (Routine *routine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Routine, routine_free)

/* For callbacks, which cannot fail: the store's first error is kept for routine_check (). */
gboolean routine_has (Routine *routine, LineHash line);
gboolean routine_check (Routine *routine, GError **error);

/* Learning has two halves, so that logs are read outside transactions. The first gives the LineHashes of a
 * passing run's logs that are news, apart from lines which repeat a failure that it tolerated. */
GArray *routine_read (Routine *routine, RunId run, GError **error);
gboolean routine_learn (Routine *routine, GArray *lines, gint64 now, GError **error);

/* Makes routine each line that is about to link unrelated failures to one bug. */
gboolean routine_learn_shared (Routine *routine, gint64 now, gboolean *out_found, GError **error);
