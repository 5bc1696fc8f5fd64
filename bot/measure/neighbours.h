/* What lies next to a scope: where the fault is absent, where nobody looked, and what goes along with it. */
#pragma once

#include "bot/measure/measurements.h"

/* How many clean runs show that the fault is absent somewhere, given its @rate in scope. */
int runs_to_judge (Count rate);

/* [{runs, variants: [{variant, value}]}]: combinations in the scope, or one value away from it, with no match
 * and too few runs to judge. */
json_object *neighbours_untested (const Tallies *tallies, const Measurements *measurements);

/* [COUNT + {variant, value}]: values out of scope with enough runs and no match, the rest of the scope held.
 */
json_object *neighbours_unaffected (const Tallies *tallies, const Measurements *measurements);

/* [{variant, values, instead_of}]: other variants that would select the very same runs. */
json_object *neighbours_confounded (const Tallies *tallies, const Measurements *measurements);
