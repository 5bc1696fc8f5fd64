/* What one subject's tallies show: scope, onset, rate, regression, trend and the status of its fix. */
#pragma once

#include "bot/measure/scope.h"
#include "bot/measure/stats.h"
#include "bot/model/tallies.h"

/* Indexes are steps. The first bad one lies from @earliest to @latest, both included. */
typedef struct
{
  gboolean found;
  int earliest;
  int likeliest;
  int latest;
  Count before; /* since the change before it */
} Onset;

typedef enum
{
  REGRESSION_UNKNOWN,
  REGRESSION_YES,
  REGRESSION_NO,
} Regression;

typedef enum
{
  REASON_NO_MATCHES,
  REASON_ONSET,            /* yes: the rate rose within the release */
  REASON_PREVIOUS_LOWER,   /* yes: there from the first payload, and rarer in the previous release */
  REASON_PREVIOUS_ALIKE,   /* no */
  REASON_BEGAN_IN_BOTH,    /* unknown: a backport, or something outside the product */
  REASON_PREVIOUS_TOO_FEW, /* unknown */
} RegressionReason;

typedef struct
{
  Regression regression;
  RegressionReason reason;
  Count previous;  /* the previous release's runs in scope */
  int runs_needed; /* more of those that would settle it, or 0 */
} ReleaseComparison;

typedef enum
{
  FIX_STATE_NONE,
  FIX_STATE_TOO_EARLY,
  FIX_STATE_FIXED,
  FIX_STATE_NOT_FIXED,
} FixState;

typedef struct
{
  FixState state;
  Count before;                 /* in scope, on payloads without the fix */
  Count after;                  /* in scope, on payloads with it; inconclusive runs are left out */
  Count from_unfixed;           /* upgrades to the fix from a version of the same release without it */
  int not_run;                  /* in scope, on payloads with the fix: runs that left the test out */
  int unconfirmed;              /* and clean runs that are not known to have run it; neither are in @after */
  gboolean needs_fix_in_source; /* only those upgrades still fail; @after is then without them */
  gboolean returned;            /* not fixed: it began again after payloads with the fix were clean */
  int runs_needed;              /* too early: more clean runs, or 0 when there is no earlier rate to go by */

  /* A streak may outlast its fix, and end later. Then @outlasted has its runs with the fix, and @after and
   * @state are of the steps from @stopped on. Otherwise both are 0. */
  Count outlasted;
  int stopped;
} FixStatus;

typedef enum
{
  TREND_STEADY,
  TREND_RISE,
  TREND_FALL,
} TrendDirection;

/* In scope: the payloads of the last week against those of the four weeks before. */
typedef struct
{
  TrendDirection direction; /* steady unless a streak began, or the change is large and beyond chance */
  Count recent;
  Count earlier;
} Trend;

typedef struct
{
  Count total; /* every run of the release */
  Scope scope;
  gboolean *in_scope; /* by job */
  Selection exposed;  /* the runs in scope, from the onset until a fix that worked */
  Count rate;         /* of those */
  Onset onset;
  gboolean is_streak;       /* in scope, no run failed before the onset and every run after it */
  gboolean tests_upgrading; /* only upgrade jobs run its test */
  ReleaseComparison comparison;
  FixStatus fix;
  Trend trend;
} Measurements;

/* @previous holds the same subject in the previous release, or is NULL. @has_fix says that one has merged. */
Measurements measurements_take (const Tallies *tallies, const Tallies *previous, gboolean has_fix,
                                gint64 now);

void measurements_clear (Measurements *measurements);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Measurements, measurements_clear)

/* The names in JSON. */
const char *regression_name (Regression regression);
const char *regression_reason_name (RegressionReason reason);
const char *fix_state_name (FixState state);
const char *trend_direction_name (TrendDirection direction);
