/* The ways in which a failure is like one bug, or unlike it. */
#pragma once

#include "bot/match/bugs/profile.h"

/* Most lie between 0 and 1. tests/tuning/fit.py reads their names from here. */
typedef enum
{
  FEATURE_COSINE,        /* of the two whole texts */
  FEATURE_COVERAGE,      /* the share of the failure that the bug has, of what any bug has */
  FEATURE_DETAILS,       /* the cosine of their versions and numbers */
  FEATURE_DISCUSSED,     /* rare words of the failure that people use in the bug */
  FEATURE_IN_SUMMARY,    /* the failure's rarest word or pair that is in the bug's summary */
  FEATURE_SUMMARY_ECHO,  /* the share of the summary that repeats a message, and so counts twice */
  FEATURE_CAUSE_FOUND,   /* how like some line of the bug the failure's cause is */
  FEATURE_OWN_CAUSE,     /* how like some line of the failure a cause of the bug is */
  FEATURE_LINE_COVERAGE, /* the share of the evidence line that the bug's line has */
  FEATURE_OTHER_TRACE,   /* both have a stack trace: the share of the failure's that the bug's lacks */
  FEATURE_SAME_TEST,     /* how like some line of the bug the test's name is */
  FEATURE_OTHER_TEST,    /* the bug names a test, and not this one */
  FEATURE_NAME_IN_LINE,  /* the bug's evidence line has a name that the failure lacks */
  FEATURE_NAME_IN_TEST,  /* the test and its text have a name that the bug lacks */
  FEATURE_STEMS,         /* the cosine of their stems */
  FEATURE_LENGTH,        /* a bug that many have hit has grown long */
  FEATURE_SUMMARY_FOUND, /* the share of its summary that the failure has */
  FEATURE_TOPIC,         /* how like its summary the other contenders' are; set by ranking_rank () */
  FEATURE_CAUSE_LEAD,    /* how much better than any other contender it has the cause; likewise */
  /* Set from the bug's Evidence: */
  FEATURE_SAME,        /* it quotes the same failure */
  FEATURE_AGREEMENT,   /* and in how many words */
  FEATURE_OTHER_CAUSE, /* its cause starts alike and tells of another fault */
  FEATURE_OTHER_PLACE, /* it quotes the failure, in another pod or namespace */
  FEATURE_SAME_FRAME,
  FEATURE_OTHER_FRAME,
  FEATURE_NAMES_TEST,
  FEATURE_TEST_IN_SUMMARY,
  N_FEATURES
} Feature;

typedef struct
{
  const ProfileLine *failure, *bug; /* NULL if no two lines share a term */
  double shared;                    /* the mass of the terms that both have */
  double worth;
} LinePair;

typedef struct
{
  double features[N_FEATURES];
  LinePair text; /* the lines that agree best, tests' names aside: the evidence */
  LinePair test; /* the lines that agree best, of which one or both are a test's name */
} Likeness;

void likeness_measure (const Profile *failure, const Profile *bug, Likeness *out_likeness);
