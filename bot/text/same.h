/* The one comparison: is this the same failure? It serves links, clusters, two faults in one bug, and a
 * payload's new failures. */
#pragma once

#include "bot/text/agreement.h"
#include "bot/text/fault.h"

/* @theirs may be a quotation, which people cut short. A test that it does not name may be given as @tie. */
Comparison faults_compare (const Fault *ours, const Fault *theirs, Tie tie);

/* For two failures of runs: whether each is SAME_FAILURE as the other. */
gboolean faults_same (const Fault *first, const Fault *second);

/* The hashes of a test and of the values in its message, in one run. */
typedef struct
{
  LineHash test, values;
} RunValues;

/* Whether in @history (RunValues), which is of one message in the order of its runs, some test's values
 * change by chance. A value that holds for a stretch of runs belongs to one fault, and the next to another;
 * and each row of a table has its own. */
gboolean values_vary (const GArray *history);
