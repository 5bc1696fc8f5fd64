/* Which families hold each term: the stored index behind a cache. */
#pragma once

#include "bot/match/bugs/lineage.h"
#include "bot/text/words.h"

typedef struct TermIndex TermIndex;

/* A term that more bugs hold finds none of them. It still counts in comparing. */
#define MAX_HOLDERS 500

typedef struct
{
  guint count;      /* of the families that hold it; over MAX_HOLDERS, of the bugs */
  guint n_families; /* that follow */
  guint families[];
} Holders;

/* Both must outlive the result. */
TermIndex *term_index_new (Store *store, const Lineage *lineage);
void term_index_free (TermIndex *index);

/* It lasts until the next call. After the store's first error nothing holds any term, and term_index_check ()
 * gives that error. */
const Holders *term_index_find (TermIndex *index, Term term);
gboolean term_index_check (TermIndex *index, GError **error);

/* From near 0 for a term that every bug has, to about 1 for one that a single bug has. @expected_share is
 * the share of bugs that would hold such a term in any tracker; it decides while the tracker is small. */
double term_index_rarity (const TermIndex *index, guint count, double expected_share);

/* Sorts @terms (Term), and leaves each once. */
void terms_sort (GArray *terms);

/* Sorts structs whose first member is a Term. Those with equal terms keep their order. */
void sort_by_term (GArray *records);
