/* What ties one change to one failure. */
#pragma once

#include "bot/model/change.h"
#include "bot/suspects/failure_texts.h"

typedef enum
{
  CLUE_QUOTE,    /* the diff has a phrase of the failure */
  CLUE_STACK,    /* the failure names a changed file */
  CLUE_FUNCTION, /* or a function that the change edits */
  CLUE_REMOVED,  /* or one that it removes or renames */
  CLUE_TESTED,   /* or the tests of a changed file */
  CLUE_NAME,     /* or the change's repository or image */
  CLUE_OWNER,    /* or something that the same component owns */
  CLUE_VARIANT,  /* the title or a path has a variant that fails */
  CLUE_TITLE,    /* shared words, in the title */
  CLUE_PATH,     /* in the paths */
  CLUE_DIFF,     /* in the changed lines */
  CLUE_COUNT,
} ClueKind;

/* The strings are borrowed. */
typedef struct
{
  double strength; /* 0 for none; about 1 for each telling word that no other change has */
  const char *text;
  gsize length;
  const char *path;
  gboolean introduced; /* a quote that the change adds, and does not merely move or remove */
} Clue;

/* Borrows its members. */
typedef struct
{
  const Change *change;
  const GPtrArray *files; /* FileDiff; empty when the diff is not known */
  const char *component;  /* or NULL */
} Candidate;

/* Which of the failures' words and phrases each candidate has, and so how rare each is. */
typedef struct ClueFinder ClueFinder;

ClueFinder *clue_finder_new (const FailureTexts *failures, const Candidate *candidates, guint count);
void clue_finder_free (ClueFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClueFinder, clue_finder_free)

void clues_find (const ClueFinder *finder, guint candidate, const FailureText *failure,
                 Clue out_clues[CLUE_COUNT]);

/* The most telling words behind a title, path or diff clue, joined by commas. The caller frees them. */
char *clues_shared_words (const ClueFinder *finder, guint candidate, const FailureText *failure,
                          ClueKind kind);

gboolean candidate_has_diff (const ClueFinder *finder, guint candidate);

/* How many lines of code it replaces or deletes. Like the next, it is known only for tested commits. */
guint candidate_rewritten_lines (const ClueFinder *finder, guint candidate);

/* Whether it only adds definitions or comments, which seldom breaks what worked. */
gboolean candidate_only_adds (const ClueFinder *finder, guint candidate);

/* Whether the change touches only documents, unit tests and the like, and no failure names one of them. */
gboolean candidate_is_harmless (const ClueFinder *finder, guint candidate);

/* Whether its title names a variant that does not fail, and none that does. */
gboolean candidate_is_for_spared (const ClueFinder *finder, guint candidate);
