/* How sure it is that a failure belongs to each of the bugs that are most like it. */
#pragma once

#include "bot/match/ranking.h"

/* The confidence given to a bug that quotes a telling line word for word, or whose search link finds one. */
#define QUOTED_CONFIDENCE 0.9

/* Sets the confidence of each of @contenders (Contender, best first), and whether it may be linked. */
void judgement_weigh (const Profile *failure, GArray *contenders);
