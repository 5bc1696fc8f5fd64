/* Looks for a failure in the runs of a branch. */
#pragma once

#include "bot/match/check/precedent.h"
#include "bot/match/triage.h"
#include "bot/text/fault.h"

typedef struct TrialFinder TrialFinder;

/* Borrows @runs (Run, the latest first). */
TrialFinder *trial_finder_new (Triage *triage, GPtrArray *runs, GError **error);
void trial_finder_free (TrialFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrialFinder, trial_finder_free)

/* An array of Trial, the latest first. For a @fault that @is_reported in a test report they are the runs that
 * ran its test, and otherwise all. It ends where a bounded number of failures has been compared. */
GArray *trials_find (TrialFinder *finder, const Fault *fault, gboolean is_reported, GError **error);
