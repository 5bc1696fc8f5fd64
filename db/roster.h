/* The keys of the cases that one job's handed-in runs have had, each with its test's id, in order of arrival.
 * Keys are hashes and do not compress, so a run's parts store places in a roster instead. And a process that
 * stores one run finds its tests' ids here in one read. */
#pragma once

#include "bot/model/test_results.h"
#include "bot/ports/store.h"

typedef struct Roster Roster;

/* The one that @job's next run adds to. The store then knows its tests' ids. Call it inside a transaction. */
Roster *roster_of_job (Store *store, const char *job, GError **error);

/* To unpack the records that were packed with the roster @id. */
Roster *roster_get (Store *store, gint64 id, GError **error);

void roster_free (Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Roster, roster_free)

gint64 roster_id (const Roster *roster);

/* A RunPart's @cases as they are stored. New keys are added to @roster. */
GBytes *roster_pack (Roster *roster, const GByteArray *cases);

/* The reverse. NULL if @frame is damaged. */
GByteArray *roster_unpack (const Roster *roster, gconstpointer frame, gsize size);

/* Stores what a @run added, with the ids of its @quiet cases, which may be NULL. */
gboolean roster_save (Store *store, Roster *roster, const Run *run, const QuietCases *quiet, GError **error);
