/* What the files of bot/match/ share. */
#pragma once

#include "bot/match/runs/baselines.h"
#include "bot/match/triage.h"
#include "bot/model/correction.h"
#include "bot/ports/store_settle.h"

/* Keys of store_number_get (). */
#define KEY_BUG_REVISION "match.bug_revision"
#define KEY_CORRECTION "match.correction"

/* Runs or symptoms in one transaction. */
#define TRIAGE_BATCH 100

struct Triage
{
  Bot *bot;
  Baselines *baselines;
  Baselines *site_baselines; /* holds the next alone, so that it lasts */
  const JobBaseline *site;
  GHashTable *scaffolding; /* LineHash */
  Matcher *matcher;        /* NULL until needed */
  GPtrArray *corrections;
  gint64 bug_revision, last_correction; /* as of loading those two */
  GHashTable *job_links;                /* "symptom job release" to an array of Link */
  GHashTable *revisited;                /* the symptoms and bugs whose earlier runs were clustered again */
  gint64 decided, settled;
};

Matcher *triage_matcher (Triage *triage, GError **error);

/* Takes up what the site has taught since. */
gboolean triage_relearn (Triage *triage, GError **error);

/* Decides @symptom's sample, and fills in what that says. */
Match *triage_decide_symptom (Triage *triage, Symptom *symptom, const char **out_linked_by, GError **error);

/* A failure as the site reads it, without its scaffolding. */
Fault *triage_read_fault (Triage *triage, const char *test, const char *text);

/* Whether @run gets links and clusters. */
gboolean run_is_matched (const Run *run);

/* Another thread or process may have applied newer bugs or corrections. If so, this takes them up and says
 * so.
 */
gboolean triage_refresh (Triage *triage, gboolean *out_was_stale, GError **error);

/* triage_settle (), on a Triage that is open already. */
gboolean triage_catch_up (Triage *triage, GError **error);

/* Marks as undecided what new and changed bugs, settings and corrections could affect. */
gboolean rescore_changes (Triage *triage, GError **error);

/* Works out @step for every run that waits for it. */
gboolean settle_runs (Triage *triage, SettleStep step, GError **error);

/* An array of Link: the bug's side of what @symptom links in @run's job and release, unless it is held. */
GPtrArray *links_decide_for_job (Triage *triage, const Run *run, const Symptom *symptom, GError **error);

/* Each writes one run's share, inside the caller's transaction. */
gboolean link_run (Triage *triage, const Run *run, GError **error);
gboolean cluster_run (Triage *triage, const Run *run, GError **error);

/* Fills in the run's side of @link from @occurrence, at line @number of its text. */
gboolean link_take_evidence (Store *store, Link *link, const Occurrence *occurrence, gint64 number,
                             GError **error);

/* A new Link by which @correction ties @run to its bug, with no evidence yet. */
Link *link_new_by_correction (const Correction *correction, RunId run);
