/* How sure it is that a failure belongs to each of the bugs that are most like it. There are two ways to a
 * link: the bug quotes a telling line word for word, or it is clearly more like the failure than any other.
 */
#pragma once

#include "bot/match/ranking.h"

/* The confidence given to a bug that quotes a telling line, or whose search link finds one. */
#define QUOTED_CONFIDENCE 0.9

/* The least word_substance () that the two evidence lines of a link have in common. */
#define LEAST_FOR_LINK 2.0

/* Lines. In a longer paste, a line that reports no fault is context: alone in a log, it links nothing. */
#define SHORT_PASTE 8

/* Fills in the rest of each of @contenders (Contender, best first). The tracker has @n_bugs. */
void judgement_weigh (const Profile *failure, GArray *contenders, guint n_bugs);

/* The two lines to show a person. Either may be NULL, when the bug shares no more than a detail. */
const LinePair *judgement_evidence (const Contender *contender);
