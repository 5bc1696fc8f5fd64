/* The runs that a run is compared with: those of the branch that it is based on. */
#pragma once

#include "bot/model/run.h"
#include "bot/ports/store.h"

/* An array of Run, the latest first: merged code of @run's repository and release line, tested before @run
 * finished, with no variant that contradicts it. A @run that names no line gets the site's only one. */
GPtrArray *base_runs_list (Store *store, const Run *run, GError **error);
