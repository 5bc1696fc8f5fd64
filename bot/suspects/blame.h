/* Ranks changes against failures.
 *
 * Each failure hands out its share of the blame in proportion to the odds that its clues give each change,
 * and keeps some back for causes that are no change. So a text that fits every change, or none, moves
 * nothing. */
#pragma once

#include "bot/suspects/clues.h"

/* Something that speaks for or against a change. */
typedef struct
{
  const char *kind; /* a clue's name, "harmless", "adds" or "spared" */
  char *text;       /* or NULL */
  const char *path; /* borrowed from the candidate, or NULL */
} SuspectReason;

typedef struct
{
  const Candidate *candidate;
  double score;
  gboolean confident; /* sure enough to be named in a comment; only ever the first */
  GArray *reasons;    /* SuspectReason */
  const char *doubt;  /* why the first is not confident: older-code, rival, no-quote, gaps or dropped */
} RankedChange;

/* An array of RankedChange, best first. @complete says that the candidates are all the changes there are;
 * without that, none is confident. */
GArray *blame_rank (const FailureTexts *failures, const Candidate *candidates, guint count,
                    gboolean complete);
