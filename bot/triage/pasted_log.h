/* "Is this known?" for a log that a person brings. */
#pragma once

#include "bot/triage/triage.h"

/* Distinct lines that report a fault, counted from the end, that are each decided alone. */
#define PASTED_LOG_MAX_LINES 20000

/* Decides the text as one failure, and then each line that reports a fault, as `sync` does with a run's logs.
 * Each bug is listed with its best outcome. */
Match *pasted_log_decide (Triage *triage, const MatchQuery *query, GError **error);
