/* Whether something that used to pass now fails every time. Failures in a row are a streak once they have
 * less than about 1 chance in 100 at the rate of the runs before them. */
#pragma once

#include "bot/measure/onset.h"

typedef struct
{
  guint length;  /* the latest runs, which all failed */
  guint telling; /* how many of them it took to rule out chance; 0 if they do not */
} FailureStreak;

/* The streak that is going on. @failed says it of each run, the latest first. */
FailureStreak streak_measure (const gboolean *failed, guint n_runs);

/* The latest streak in @series, which may have ended: the fault came between its last green and its first red
 * step. All matches of @series but one stray must lie in stretches of steps in which every run matched.
 * Otherwise an episode whose onset is not found. */
Episode streak_find (const Count *series, int length);
