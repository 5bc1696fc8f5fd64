/* findings_read () on two threads, since masking the logs is most of a backfill's work. */
#pragma once

#include "bot/bot.h"
#include "bot/model/run.h"
#include "bot/triage/routine.h"

/* So many runs keep both threads busy, and their findings fit in memory. */
#define FINDINGS_GROUP 8

typedef struct FindingsPair FindingsPair;

/* The second thread has a connection and a cache of its own, so nothing may be learned while this lives. */
FindingsPair *findings_pair_new (Bot *bot, Routine *routine);
void findings_pair_free (FindingsPair *pair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FindingsPair, findings_pair_free)

/* For each of @runs (Run), in their order, its array of Finding. Call it outside a transaction. */
GPtrArray *findings_pair_read (FindingsPair *pair, GPtrArray *runs, GError **error);
