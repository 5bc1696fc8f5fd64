/* The ways in which a failure is like one bug. */
#pragma once

#include "bot/match/alignment.h"
#include "bot/match/profile.h"

#define FEATURES(X)                                                                                          \
  X (COSINE)                                                                                                 \
  X (COVERAGE)                                                                                               \
  X (KNOWN_COVERAGE) X (MESSAGE_COVERAGE) X (FRAME_COVERAGE) X (RARE_SHARED) X (PASSAGE) X (SUMMARY)         \
      X (SUMMARY_MASS) X (SOURCE_LINE) X (NAME_COVERAGE) X (NAME_MISSING) X (BUG_NAME_COVERAGE)              \
          X (SAME_TEST) X (OTHER_TEST) X (TEST_NAME_MISSING) X (LINE_DICE) X (LINE_MASS) X (KEY_DICE)        \
              X (KEY_COVERAGE) X (LINES_COVERAGE) X (BUG_MESSAGE_COVERAGE) X (BUG_KEY) X (BUG_SIZE)          \
                  X (CAUSE) X (DIVERGES) X (OTHER_PLACE) X (OTHER_IDENTITY) X (INSIDE) X (FIRST_DICE)        \
                      X (WORD_COSINE) X (RETRIEVAL) X (FAILURE_SIZE) X (FRAME_COSINE)

typedef enum
{
#define X(name) FEATURE_##name,
  FEATURES (X)
#undef X
      N_FEATURES
} Feature;

typedef struct
{
  const ProfileLine *failure, *bug; /* NULL if no two lines share a term */
  double worth;
} LinePair;

typedef struct
{
  double features[N_FEATURES];
  LinePair text;       /* the lines that agree best, tests' names aside */
  LinePair test;       /* the lines that agree best, of which one or both are a test's name */
  Alignment alignment; /* of @text */
} Likeness;

/* The lines to show a person. */
const LinePair *likeness_evidence (const Likeness *likeness);

void likeness_measure (const Profile *failure, const Profile *bug, Likeness *out_likeness);
