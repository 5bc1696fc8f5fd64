/* Which bugs hold each term: sorted arrays, so that it is quick to build and small. Bugs are numbered
 * from 0 here, in the order in which they were added. */
#pragma once

#include "bot/match/words.h"

typedef struct TermIndex TermIndex;

TermIndex *term_index_new (void);
void term_index_free (TermIndex *index);

/* Bugs are added in order. Then the index is finished, before it is searched or freed. */
void term_index_add (TermIndex *index, guint bug, Term term);
void term_index_finish (TermIndex *index, guint n_bugs);

/* The bugs that hold @term. */
const guint32 *term_index_find (const TermIndex *index, Term term, guint *out_count);

/* From near 0 for a term that every bug has, to about 1 for one that a single bug has. @expected_share is
 * the share of bugs that would hold such a term in any tracker; it decides while the tracker is small. */
double term_index_rarity (const TermIndex *index, guint count, double expected_share);
