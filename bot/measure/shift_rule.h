/* Whether one failure rate shifted, when many are tested at once. Pure functions. */
#pragma once

#include "bot/measure/stats.h"

typedef enum
{
  SHIFT_NONE,
  SHIFT_JUMP,
  SHIFT_RECOVERY,
} ShiftDirection;

typedef struct
{
  ShiftDirection direction;
  double p; /* only for a shift */
  Count recent;
  Count baseline;
} Shift;

/* The p-value up to which a shift counts, so that @tested unchanged rates give under one alarm on average. */
double shift_threshold (guint tested);

/* Compares each of @jobs with itself, so that a change in the mix of jobs is no shift. */
Shift shift_judge (const Count *recent, const Count *baseline, gsize jobs, double threshold);
