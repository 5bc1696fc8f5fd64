#pragma once

#include "bot/ports/store_collect.h"

/* Like store_run_add (), and keeps the passes and skips of the run @grown_from, unless that is 0. */
gboolean run_add (Store *store, Run *run, RunContent *content, const char *fingerprint, RunId grown_from,
                  GError **error);

/* Borrowed, or NULL. */
const QuietCases *run_content_quiet (const RunContent *content);
