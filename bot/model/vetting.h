/* A bug's links are tested as a rule is, one signature at a time, over all the runs that it would link. */
#pragma once

#include "bot/model/link.h"
#include "bot/text/digest.h"

/* Why evidence makes candidates and no links, with Hold.hits and Hold.runs: */
#define HOLD_PASSING "passing" /* passing runs print it about as often: in so many of so many */
#define HOLD_CAUSES "causes"   /* its runs fail in many ways: so many ways in so many runs */
#define HOLD_OVERLAP "overlap" /* most of its runs belong to various other bugs: so many of so many */
#define HOLD_VALUES                                                                                          \
  "values" /* the bug has other values, and these do not vary: so many sets in so many runs */

/* These hold in one run only, and have no counts. */
#define HOLD_ASIDE "aside" /* the line is not what failed there */
#define HOLD_NAME "name"   /* a test's name says too little there */

/* Owns its signature. */
typedef struct
{
  BugId bug;
  char *signature;
  Basis basis;
} EvidenceKey;

typedef struct
{
  const char *reason; /* NULL if it passes */
  int hits, runs;
} Hold;

/* One run that some evidence would link. Owns its strings. */
typedef struct
{
  RunId run;
  char *job;
  char *line;          /* as printed, if a log shows it; otherwise NULL */
  gboolean is_cause;   /* the evidence is the cause of one of the run's failures */
  gboolean in_journal; /* it stands in a log other than the console */
  LineHash values;     /* of the symptom */
  LineHash root;       /* of the failure that it is part of, or else of the run's first */
  BugId other_bug;     /* that quotes one of the run's failures, or 0 */
  LineHash test_key;
} Witness;
