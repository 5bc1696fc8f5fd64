/* What lies next to a scope: where the fault is absent, where nobody looked, and what goes along with it.
 * The arrays free their elements, whose plain strings belong to the arguments. */
#pragma once

#include "bot/measure/measurements.h"

/* How many clean runs show that the fault is absent somewhere, given its @rate in scope. */
int runs_to_judge (Count rate);

typedef struct
{
  Scope combination; /* one value for each of its variants */
  int runs;
} Untested;

/* The combinations (Untested) in the scope, or one value away from it, with no match and too few runs to
 * judge. Where a job tries one of @upgrade_kinds, the product has them all. */
GArray *neighbours_untested (const Tallies *tallies, const Measurements *measurements,
                             char *const *upgrade_kinds);

typedef struct
{
  const char *variant;
  const char *value;
  Count count;
} Unaffected;

/* The values (Unaffected) out of scope with enough runs and no match, the rest of the scope held. */
GArray *neighbours_unaffected (const Tallies *tallies, const Measurements *measurements);

typedef struct
{
  const char *variant;
  GStrv values;
  const char *instead_of; /* a variant of the scope */
} Confounded;

/* Other variants (Confounded) that would select the very same runs. */
GArray *neighbours_confounded (const Tallies *tallies, const Measurements *measurements);
