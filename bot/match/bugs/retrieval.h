/* Picks, from the index alone, the few bugs that are worth reading for a failure. */
#pragma once

#include "bot/match/bugs/profile.h"

#define MAX_CONTENDERS 30

typedef struct
{
  guint family;
  float score;
  gboolean is_faint; /* it shares too little to be a candidate */
} Retrieved;

/* An array of Retrieved, best first: the families that share the most of @failure's rare terms. Most failures
 * have many faint ones, so leaving those out saves most of the work. */
GArray *retrieve_by_terms (TermIndex *index, const Lineage *lineage, const Profile *failure,
                           gboolean with_faint);

/* Appends the families that have most of @keys (gint64) to @found, unless it has them. Keys that many
 * families have all of find none. */
void retrieve_by_keys (TermIndex *index, const GArray *keys, GArray *found);
