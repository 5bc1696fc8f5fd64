/* run_read () on two threads, since reading the logs is most of a backfill's work. */
#pragma once

#include "bot/bot.h"
#include "bot/match/runs/run_reading.h"
#include "bot/model/run.h"

/* So many runs keep both threads busy, and their occurrences fit in memory. */
#define READING_GROUP 8

typedef struct ReaderPair ReaderPair;

/* Each thread has a cache of baselines, so nothing may be learned while this lives. */
ReaderPair *reader_pair_new (Bot *bot);
void reader_pair_free (ReaderPair *pair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ReaderPair, reader_pair_free)

/* For each of @runs (Run), in their order, its RunOccurrences. Call it outside a transaction. */
GPtrArray *reader_pair_read (ReaderPair *pair, GPtrArray *runs, GError **error);
