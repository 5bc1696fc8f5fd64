/* Takes secrets out of what is said about a run. */
#pragma once

#include "bot/model/run.h"

/* Redacts its URL, repository, payloads, variants and problems. Doing so again changes nothing. */
void run_redact (Run *run);
