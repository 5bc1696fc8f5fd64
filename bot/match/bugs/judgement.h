/* On what ground, if any, a failure belongs to each of the bugs that are most like it, and how sure that is.
 */
#pragma once

#include "bot/match/bugs/ranking.h"

/* Fills in the basis and the confidence of each of @contenders (Contender, best first). The tracker has
 * @n_bugs. */
void judgement_weigh (GArray *contenders, guint n_bugs);

/* The same for the result of ranking_find_line (). */
void judgement_weigh_line (GArray *contenders);

/* Being clearly the nearest of @n_bugs bears a link only where nothing tells of another fault. Among few bugs
 * the two texts must also meet in a cause. */
gboolean judgement_may_link_by_likeness (const Contender *contender, guint n_bugs);

/* How often a link on @basis was right on the recorded sites. */
double basis_confidence (Basis basis);
