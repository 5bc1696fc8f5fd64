/* Tests each bug's links as a new rule is tested, and lets the site teach what is scaffolding. Both look at
 * what the unsettled runs show, and are called outside any transaction. */
#pragma once

#include "bot/match/runs/baselines.h"

/* Holds back, or releases, the evidence that would link them. */
gboolean vet_evidence (Store *store, Baselines *baselines, GError **error);

/* Makes scaffolding of each line that leads failures with several unrelated causes. */
gboolean learn_scaffolding (Store *store, gint64 now, gboolean *out_found, GError **error);
