/* All that the policies know about one bug or cluster. Every member is borrowed. */
#pragma once

#include "bot/config/config.h"
#include "bot/decide/ownership.h"
#include "bot/decide/topic.h"
#include "bot/measure/measurements.h"
#include "bot/model/action.h"
#include "bot/model/cluster.h"
#include "bot/util/clock.h"

/* How long a fix that regbot does not know of may take to reach a payload. */
#define SHIPPING_TIME (3 * DAY)

/* The members that cost something to load. A policy names those that it reads. */
typedef enum
{
  INPUT_CONTENDERS = 1 << 0,
  INPUT_SPREAD = 1 << 1,
  INPUT_OWNER_EVIDENCE = 1 << 2,
  INPUT_STATEMENT = 1 << 3,
  INPUT_NEAR_MISSES = 1 << 4,
} InputParts;

/* A bug that matches some of the subject's runs. */
typedef struct
{
  const Bug *bug;
  int runs;
  int shared;           /* of them, those that are the subject's too */
  gboolean names_cause; /* it mostly matches through a log of the system, and not a test's complaint */
} DuplicateCandidate;

typedef struct
{
  const char *name; /* a variant and its value, such as "platform gcp" */
  int runs;
} VariantRuns;

typedef struct
{
  const Config *config;
  gint64 now;
  gboolean awaits_sources;   /* some source has never been read, so onsets, suspects and fixes may be wrong */
  gboolean tracker_is_fresh; /* only known for a cluster */
  gboolean only_rejudged;    /* an upgrade changed its links, and no run has borne them out since */
  gboolean is_wrapper;       /* a cluster that names no cause, or only accompanies other faults */

  Subject subject;
  Bug *bug;         /* with its history; NULL for a cluster */
  Cluster *cluster; /* NULL for a bug */
  GPtrArray *links; /* Link, of the latest runs, the latest first */
  GPtrArray *past;  /* Action, whatever its state, oldest first */
  gint64 last_seen; /* in any kind of run, or 0 */

  /* Of the runs that count toward rates, in the subject's main release. */
  const char *release;
  gint64 first_counted, last_counted;
  Count total;           /* all of them */
  Count rate;            /* in scope, while the fault lasted */
  Count until_last_seen; /* in scope, on payloads built until then */
  Count since_last_seen; /* on later ones, without inconclusive runs */
  Count after_closing;   /* in scope, on payloads built SHIPPING_TIME after the bug's last change of state */
  gboolean has_ended;    /* it has become rare or gone */
  gboolean strikes_only_upgrades;
  Regression regression;
  TrendDirection trend;
  FixState fix;
  gboolean fix_seems_to_work; /* too early only because clean runs are not known to have run the test */
  const char *fix_payload;    /* as assessment_fix_payload() gives it */

  /* INPUT_CONTENDERS */
  DuplicateCandidate own;
  GArray
      *rivals; /* DuplicateCandidate, the most shared runs first; at least all with duplicate_min_shared () */

  /* INPUT_SPREAD */
  GArray *variants;    /* VariantRuns, over all releases */
  int unreported_runs; /* since summary_due_since (), if that is not 0 */

  /* INPUT_OWNER_EVIDENCE */
  OwnerEvidence owner_evidence;

  /* INPUT_STATEMENT */
  const char *statement_fingerprint; /* changes when one of its conclusions does */
  int open_questions;

  /* INPUT_NEAR_MISSES */
  GPtrArray *near_misses; /* Bug, the nearest first; some may be restricted */
} PolicyInput;

/* The latest action on @topic that is over: sent, refused, rejected or undone. NULL when there is none.
 * @occasion may be NULL for any. */
const Action *input_settled (const PolicyInput *input, Topic topic, const char *occasion);

/* Whether its latest run is recent enough to speak of it in the present tense. */
gboolean input_is_current (const PolicyInput *input);

/* When @action was sent, or else planned. */
gint64 action_time (const Action *action);
