/* Tallies of runs, and people's answers to the impact questions. What is returned belongs to the caller.
 * Runs that finished after @now are not seen. */
#pragma once

#include "bot/measure/tallies.h"
#include "bot/model/failure.h"
#include "bot/model/subject.h"
#include "bot/ports/store.h"

/* Rises when a counted run is stored or removed, and when a person answers. While it, the links, the bugs and
 * the payloads stand still, only the passing of time changes an assessment. */
gboolean store_measure_revision (Store *store, gint64 *out_revision, GError **error);
