/* "Is this known?" for a log that a person brings. */
#pragma once

#include "bot/match/triage.h"

/* Decides the text as a whole, and then each failed test and each fault in it, as `sync` does with a run's
 * logs. Each bug is listed with its best outcome. */
Match *pasted_log_decide (Triage *triage, const MatchQuery *query, GError **error);
