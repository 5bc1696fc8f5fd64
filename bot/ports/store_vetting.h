/* The evidence that links rest on, and what is held back. Call whatever writes inside a transaction. What is
 * returned belongs to the caller. */
#pragma once

#include "bot/model/vetting.h"
#include "bot/ports/store.h"

/* An array of EvidenceKey: what would link the unsettled runs, where no person did. */
GPtrArray *store_unsettled_evidence (Store *store, GError **error);

/* An array of Witness for the latest @limit runs that @key would link, the oldest first. */
GPtrArray *store_evidence_witnesses (Store *store, const EvidenceKey *key, int limit, GError **error);

/* How many runs of @job failed. */
gboolean store_job_count_failed (Store *store, const char *job, gint64 *out_count, GError **error);

/* Unsettles the runs that @key would link, if that changes whether it is held. */
gboolean store_hold_put (Store *store, const EvidenceKey *key, const Hold *hold, GError **error);

/* Whether the evidence of @link, by which @symptom was decided for one job, is held. */
gboolean store_evidence_is_held (Store *store, SymptomId symptom, const Link *link, gboolean *out_held,
                                 GError **error);
