/* A test that failed in a run. A test of a suite has at most one for a run, however often it failed there. */
#pragma once

#include "bot/model/run.h"

typedef gint64 FailureId;
typedef gint64 TestId;

#define DURATION_UNKNOWN (-1.0)

/* Owns its strings, none of which is NULL. They are valid UTF-8, with colour codes and secrets removed. */
typedef struct
{
  FailureId id;
  RunId run;
  TestId test_id; /* the same for the same name, in every run */
  char *test;
  char *suite;
  char *file;         /* the report, as a path under the run */
  char *text;         /* may be empty; a long one has its middle cut, and says so */
  double duration;    /* seconds, or DURATION_UNKNOWN */
  gboolean flake;     /* it passed when it was tried again */
  gboolean informing; /* marked as not blocking */
  gboolean wrapper;   /* a step or parent test that only repeats another failure of this run */
} Failure;

void failure_free (Failure *failure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Failure, failure_free)

/* Whether it is a reason in its own right for the run to fail. */
static inline gboolean
failure_is_hard (const Failure *failure)
{
  return !failure->flake && !failure->informing && !failure->wrapper;
}

/* The caller owns it. */
json_object *failure_to_json (const Failure *failure);
