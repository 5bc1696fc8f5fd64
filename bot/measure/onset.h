/* Change points in a series of counts in payload order. */
#pragma once

#include "bot/measure/measurements.h"

/* A rate at most this share of another is, beside it, as good as gone. */
#define QUIET_SHARE 0.1

/* The latest stretch in which a fault strikes. It can have been there before, gone, and come back. */
typedef struct
{
  Onset onset;   /* not found when it is there from the start */
  StepSpan span; /* from the likeliest onset until it goes quiet, or the series ends */
} Episode;

Episode episode_find (const Count *series, int length);

/* The index at which the one @rise, or fall, that best explains @series takes effect: at least 1. */
int change_point_likeliest (const Count *series, int length, gboolean rise);

/* An onset as payloads of one stream, or as dates where runs have none. All are NULL when there is no onset.
 */
typedef struct
{
  const char *last_good; /* may be NULL */
  const char *earliest;
  const char *likeliest;
  const char *latest;
  gboolean by_day;
} OnsetNames;

/* The names belong to @tallies. */
OnsetNames onset_names (const Tallies *tallies, const Measurements *measurements);
