/* Finds the bugs that are most like a failure, and puts them in order. */
#pragma once

#include "bot/match/likeness.h"
#include "bot/match/matcher.h"

typedef struct Ranking Ranking;

typedef struct
{
  guint family;      /* its index */
  gboolean is_faint; /* it shares too little to be a candidate, or to count against one */
  double score;      /* differences are log odds */
  Likeness likeness;
  /* Set by judgement_weigh (): */
  double confidence;
  gboolean is_quoted; /* it quotes a telling line of the failure word for word */
  gboolean may_link;  /* its evidence could bear a link, if the confidence is enough */
} Contender;

/* Indexes @families (Family), which must outlive the result. */
Ranking *ranking_new (GPtrArray *families);
void ranking_free (Ranking *ranking);

const TermIndex *ranking_index (const Ranking *ranking);

/* Leaves the bugs' lines for which @check holds out of every comparison. */
void ranking_set_routine_check (Ranking *ranking, RoutineCheck check, gpointer data);

/* An array of Contender, best first. Their lines last until the next call. Most log lines have no
 * contenders but faint ones, so leaving those out saves most of the work. */
GArray *ranking_rank (Ranking *ranking, const Profile *failure, gboolean with_faint);

/* Whether ranking_rank () would compare @failure with a family, not faint, at whose index @is_marked is set.
 */
gboolean ranking_touches (Ranking *ranking, const Profile *failure, const gboolean *is_marked);
