/* Which component owns the cause of a fault, going by kinds of evidence that are independent of each other.
 */
#pragma once

#include "bot/decide/dossier.h"

/* { owner,    the component with the most kinds of evidence; null when there is none, or a bug has a tie
 *   clues: [{kind: suspect|fix|log|test|symptom|lead|scope, component, ...}],   those for the owner
 *   suspects: [up to three, near the top score],
 *   first_line }   the earliest unusual line that the runs share, or null
 * A lead is the first suspect when regbot is not confident of it. A symptom is the component that the failure
 * names, which may only be reporting it: that helps to place a cluster, and never moves a bug. */
json_object *ownership_weigh (Dossier *dossier, GError **error);

/* How many of the owner's clues are more than a lead. */
gsize ownership_firm_clues (json_object *ownership);
