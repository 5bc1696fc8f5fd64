/* Reads a failed run's hard failures and the unusual lines of its logs. */
#pragma once

#include "bot/triage/routine.h"

/* A run keeps this many unusual lines: faults before other output, and both ends of each log first. */
#define MAX_UNUSUAL_LINES 400

/* An array of Finding. Memory is bounded whatever the size of the logs. */
GPtrArray *findings_read (Store *store, Routine *routine, const Run *run, GError **error);
