/* Which bugs hold each term: one sorted array, so that it is quick to build and small. Bugs are numbered
 * from 0 here, in the order in which they were added. */
#pragma once

#include "bot/match/words.h"

typedef struct
{
  Term term;
  guint32 bug;

} Posting;

typedef struct TermIndex TermIndex;

TermIndex *term_index_new (void);
void term_index_free (TermIndex *index);

/* Bugs are added in order, and all of them before term_index_finish (). */
void term_index_add (TermIndex *index, guint bug, Term term);
void term_index_finish (TermIndex *index, guint n_bugs);

/* The postings of @term, one for each bug. */
const Posting *term_index_find (const TermIndex *index, Term term, guint *out_count);

/* From near 0 for a term that every bug has, to about 1 for one that a single bug has. @expected_share is
 * the share of bugs that would hold such a term in any tracker; it decides while the tracker is small. */
double term_index_rarity (const TermIndex *index, guint count, double expected_share);
