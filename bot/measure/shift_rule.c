#include "bot/measure/shift_rule.h"

#include <math.h>

/* The bound on false alarms, on average, for each of the two directions. Exact tests stay well below it. */
#define FALSE_ALARMS 0.5
#define MAX_THRESHOLD 0.001

/* With many runs, a difference can be certain and still too small to act on. */
#define MIN_DIFFERENCE 0.05

double
shift_threshold (guint tested)
{
  return MIN (FALSE_ALARMS / MAX (tested, 1), MAX_THRESHOLD);
}

/* The Mantel-Haenszel difference of rates. */
static double
weighted_difference (const Count *recent, const Count *baseline, gsize jobs)
{
  double sum = 0, weights = 0;
  for (gsize i = 0; i < jobs; i++)
    {
      double weight = (double)recent[i].runs * baseline[i].runs / MAX (recent[i].runs + baseline[i].runs, 1);
      sum += weight * (count_rate (recent[i]) - count_rate (baseline[i]));
      weights += weight;
    }
  return weights > 0 ? sum / weights : 0;
}

Shift
shift_judge (const Count *recent, const Count *baseline, gsize jobs, double threshold)
{
  Shift shift = { SHIFT_NONE };
  for (gsize i = 0; i < jobs; i++)
    {
      shift.recent = count_plus (shift.recent, recent[i]);
      shift.baseline = count_plus (shift.baseline, baseline[i]);
    }

  double difference = weighted_difference (recent, baseline, jobs);
  if (fabs (difference) < MIN_DIFFERENCE)
    return shift;
  shift.p = difference > 0 ? stratified_p (recent, baseline, jobs) : stratified_p (baseline, recent, jobs);
  if (shift.p <= threshold)
    shift.direction = difference > 0 ? SHIFT_JUMP : SHIFT_RECOVERY;
  return shift;
}
