/* What the files of bot/triage/ share. */
#pragma once

#include "bot/model/verdict.h"
#include "bot/ports/store_settle.h"
#include "bot/triage/routine.h"
#include "bot/triage/triage.h"

/* Keys of store_number_get (). */
#define KEY_BUG_REVISION "triage.bug_revision"
#define KEY_VERDICT "triage.verdict"

/* Runs or symptoms in one transaction. */
#define TRIAGE_BATCH 100

struct Triage
{
  Bot *bot;
  Routine *routine;
  Matcher *matcher; /* NULL until needed */
  GPtrArray *verdicts;
  gint64 bug_revision, last_verdict; /* as of loading those two */
  GHashTable *job_links;             /* "symptom job release" to an array of Link */
  GHashTable *revisited;             /* the symptoms and bugs whose earlier runs were clustered again */
  gint64 decided, settled;
};

Matcher *triage_matcher (Triage *triage, GError **error);
void triage_drop_matcher (Triage *triage);

/* Another thread or process may have applied newer bugs or verdicts. If so, this takes them up and says so.
 */
gboolean triage_refresh (Triage *triage, gboolean *out_was_stale, GError **error);

/* triage_settle (), on a Triage that is open already. */
gboolean triage_catch_up (Triage *triage, GError **error);

/* Marks as undecided what new and changed bugs, settings and verdicts could affect. */
gboolean rescore_changes (Triage *triage, GError **error);

/* Each writes one run's share, inside the caller's transaction. */
gboolean link_run (Triage *triage, const Run *run, GError **error);
gboolean cluster_run (Triage *triage, const Run *run, GError **error);

/* Fills in the run's side of @link from @finding, and for a failure from line @number of its text. */
gboolean link_take_evidence (Store *store, Link *link, const Finding *finding, gint64 number, GError **error);

/* A new Link by which @verdict ties @run to its bug, with no evidence yet. */
Link *link_new_by_verdict (const Verdict *verdict, RunId run);
