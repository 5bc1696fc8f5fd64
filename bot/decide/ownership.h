/* Which component owns the cause of a fault, going by kinds of evidence that are independent of each other.
 */
#pragma once

#include "bot/decide/dossier.h"

/* { owner,    the component with the most kinds of evidence; null when there is none, or a tie
 *   clues: [{kind: log|suspect|fix|scope|test, component, ...}],   those for the owner, at most one of a kind
 *   suspects: [up to three, near the top score],
 *   first_line }   the earliest unusual line that the runs share, or null */
json_object *ownership_weigh (Dossier *dossier, GError **error);

/* The component that the failures themselves name, borrowed; or NULL. That one may only report the symptom.
 */
const char *ownership_named_in_failures (const Dossier *dossier);
