/* Everything that is measured about a bug or a cluster in one release. docs/impact.md has the methods.
 *
 * bot/model/run_rule.h says which runs are counted.
 *
 *   g_autoptr (Assessor) assessor = assessor_new (bot);
 *   for each subject:
 *     g_autoptr (Assessment) assessment = assessor_assess (assessor, subject, NULL, error);
 */
#pragma once

#include "bot/bot.h"
#include "bot/facts/count_json.h"
#include "bot/facts/fix_trail.h"
#include "bot/measure/measurements.h"
#include "bot/measure/onset.h"
#include "bot/model/failure.h"
#include "bot/model/subject.h"

typedef struct
{
  Subject subject;              /* owns its cluster's id */
  char *release;                /* "" where runs have none */
  GStrv releases;               /* every release with a matched run, the most matches first */
  Measurements measurements;    /* scope, rate, onset, regression, fix, trend */
  const char *previous_release; /* interned, or NULL */
  OnsetNames onset;             /* for suspects_of_subject(), with measurements.scope */
  TestId test;                  /* the test that it nearly always fails, or 0 */
  FixTrail *trail;              /* NULL for a cluster */
  gint64 first_seen;            /* finish of the first and last matched run, or 0 */
  gint64 last_seen;
  GArray *matches;  /* CountedRun, by run */
  Tallies *tallies; /* of @release */
} Assessment;

void assessment_free (Assessment *assessment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Assessment, assessment_free)

/* Keeps each release's tallies, so use one for all the subjects of a pass or a page, then free it. */
typedef struct Assessor Assessor;

Assessor *assessor_new (Bot *bot);
void assessor_free (Assessor *assessor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Assessor, assessor_free)

/* A NULL @release means the bug's own, or if that has no matched run, the one with the most. A subject with
 * no matched run is assessed too, with counts of 0. An unknown bug or release is ERROR_NOT_FOUND.
 * The caller checks whether the bug may be shown. */
Assessment *assessor_assess (Assessor *assessor, Subject subject, const char *release, GError **error);

/* For the assessor: fills in what follows from the measurements and the matches. */
void assessment_complete (Assessment *assessment);

/* The first payload that has the named fix, or NULL. Borrowed. */
const char *assessment_first_with_fix (const Assessment *assessment);

/* That payload, or where a streak outlasted it, the one at which the failures stopped. */
const char *assessment_fix_payload (const Assessment *assessment);

/* Whether the fault has become rare or gone before the newest payload. */
gboolean assessment_has_ended (const Assessment *assessment);

/* The matches (CountedRun) in @selection, the latest payload first: at most @limit. */
GArray *assessment_counted_runs (const Assessment *assessment, const Selection *selection, guint limit);

/* Below, COUNT is {runs, matched, rate, low, high}, and RUN is run_to_json().
 *
 * { bug, cluster, release, releases: [name], first_seen, last_seen, project,
 *   total: COUNT,                     every run of the release
 *   scope: {variant: [value]}, scope_list: [{variant, values}],
 *   confounded: [{variant, values, instead_of}],   would select the same runs as a part of the scope
 *   rate: COUNT + {from, to, by_day, since, until, masked},
 *                                     in scope, from the onset until a fix that worked;
 *                                     `masked` are inconclusive: they could not have shown the fault
 *   outside: COUNT,                   out of scope, on the same payloads
 *   jobs: [COUNT + {job}],            those with a match on the same payloads, the most first
 *   unaffected: [COUNT + {variant, value}],
 *   untested: [{variant: value}], untested_list: [{runs, variants: [{variant, value}]}],
 *   onset: {earliest, latest, likeliest, last_good, exact, streak, by_day, since, before: COUNT} or null,
 *   ended,                            the payload from which it is rare or gone, or null
 *   regression: yes|no|unknown,
 *   comparison: COUNT + {reason, release, runs_needed},   with the previous release
 *   fix: {state, payload, before: COUNT, after: COUNT, from_unfixed: COUNT, runs_needed, returned,
 *         reverted, needs_fix_in_source, late_failures, unplaced, not_run, unconfirmed,
 *         examples: [RUN]},           these failed on payloads with the fix
 *   trend: {direction: steady|rise|fall, recent: COUNT, earlier: COUNT},
 *   examples: [RUN] }                 up to three, the latest, from different jobs where possible */
json_object *assessment_to_json (Bot *bot, const Assessment *assessment, GError **error);

/* [COUNT + {payload, time, has_fix, in_onset, first_fixed}] over the runs in scope, oldest first. */
json_object *assessment_series_to_json (const Assessment *assessment);

/* {row_variants: [name], column_variant, columns: [value],
 *  rows: [{label, cells: [COUNT + {column, in_scope}]}]} over the payloads of the rate. */
json_object *assessment_grid_to_json (const Assessment *assessment);
