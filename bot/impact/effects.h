/* What a fault does to the runs that it strikes.
 *
 * A run can suffer from several faults, so only the tests that fail along with this one are read. */
#pragma once

#include "bot/config/impact.h"
#include "bot/model/failure.h"
#include "bot/model/tallies.h"

/* Whether a test goes along with a fault, from how often it fails @with the fault and @without it. */
gboolean test_goes_along (Count with, Count without);

typedef struct
{
  char *name;
  const char *state; /* belongs to the configuration */
  int runs;
  int last_run; /* the number of the run that counted last */
} OperatorEffect;

typedef struct
{
  char *test;
  GArray *seconds; /* gint64, the shortest first */
} Disruption;

typedef struct
{
  int sampled;         /* the runs that were read */
  int passed;          /* the run passed all the same */
  int upgrades;        /* the sum of the next three */
  int hung;            /* still stuck at the time-out */
  int completed;       /* no test reported it stuck */
  int unclear;         /* stuck in an unrelated test, or with no complete report */
  GArray *operators;   /* OperatorEffect */
  GArray *disruptions; /* Disruption */

  /* For reading. */
  const ImpactConfig *config;
  GRegex *hung_regex;
  GRegex *disruption_regex;
  GPtrArray *operator_regexes;
} Effects;

Effects *effects_new (const ImpactConfig *config);
void effects_free (Effects *effects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Effects, effects_free)

/* Counts one matched run, with its @failures (Failure). @along names the tests that fail with the fault. */
void effects_add_run (Effects *effects, const Run *run, gboolean blind, const GPtrArray *failures,
                      char *const *along);

/* Means in seconds. Jobs differ in length, so each run is set against the passing runs of its own job. */
typedef struct
{
  gboolean known;
  gint64 seconds;
  gint64 passing_seconds;
  gboolean differs;
} RunLength;

/* @matches is an array of CountedRun. */
RunLength effects_run_length (const Tallies *tallies, const GArray *matches);
