#include "bot/measure/streak.h"

#include <math.h>

#define MIN_LENGTH 2
#define MIN_EARLIER_RUNS 3
#define MAX_EARLIER_RUNS 20
#define MAX_CHANCE 0.01

FailureStreak
streak_measure (const gboolean *failed, guint n_runs)
{
  FailureStreak streak = { 0 };
  while (streak.length < n_runs && failed[streak.length])
    streak.length++;
  guint earlier = MIN (n_runs - streak.length, MAX_EARLIER_RUNS);
  if (earlier < MIN_EARLIER_RUNS)
    return streak;

  /* Half a failure, since a few passing runs do not prove a rate of 0. */
  double failures = 0.5;
  for (guint i = 0; i < earlier; i++)
    failures += failed[streak.length + i];
  double needed = MAX (ceil (log (MAX_CHANCE) / log (failures / (earlier + 1))), MIN_LENGTH);
  if (needed <= streak.length)
    streak.telling = (guint)needed;
  return streak;
}
